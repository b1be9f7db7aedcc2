// SPDX-License-Identifier: MIT
#include "core/convergence/GatewayConvergence.h"

#include <algorithm>

#include "core/icn/Conventions.h"
#include "core/icn/Matching.h"
#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(GatewayConvergence);

namespace {

/// A retrieval outlasts its WAIT by this much, in which the consumer's next Interest can arrive.
constexpr Time kReturnTime = std::chrono::seconds{10};
constexpr int kMostFurtherPrefixes = 32;  ///< Of one node.

/// Anyone in range of a real radio can register from any address, so their number has a limit.
constexpr std::ptrdiff_t kMaxUnlisted = 1024;

bool overlap(const Name& one, const Name& other) {
    return one.isPrefixOf(other) || other.isPrefixOf(one);
}

}  // namespace

void GatewayConvergence::start() {
    minimumLifetime_ =
        std::isnan(parameters().realOr("minimumLifetime", std::nan("")))
            ? 2 * mapping().cycle()
            : fromSeconds(parameters().real("minimumLifetime", 1e-3, 1e8), host().resolution());
    if (!announcedPrefix_.isRoot()) advertise({announcedPrefix_});
}

Time GatewayConvergence::lifetime() const {
    const double seconds = lifetimePerNode_ * static_cast<double>(registrations_.size());
    return std::max(minimumLifetime_, fromSeconds(seconds, host().resolution()));
}

void GatewayConvergence::fromForwarder(FaceMessage& message) {
    const auto* interest = std::get_if<Interest>(&message.packet);
    if (interest == nullptr) {
        down(std::move(message));
        return;
    }
    const Address node = message.neighbour;
    if (registered_[node] == nullptr) {
        up({Nack{*interest}, message.item, node});
        return;
    }
    hasSeenForeign_ = hasSeenForeign_ || interest->foreign;
    interest->foreign ? retrieve(message, keyOf(*interest)) : retrieve(message, interest->name);
}

// The node is asked again only once its answer is overdue.
void GatewayConvergence::retrieve(const FaceMessage& message, const Name& key) {
    const auto& interest = std::get<Interest>(message.packet);
    const Address node = message.neighbour;
    Retrieval& retrieval = retrievals_[key];
    if (retrieval.refusal && retrieval.node == node) {
        if (auto* nack = std::get_if<Nack>(&*retrieval.refusal)) nack->interest = interest;
        up({std::move(*retrieval.refusal), message.item, node});
        retrievalExpiries_.cancel(retrieval.expiry);
        retrievals_.erase(key);
        return;
    }
    if (retrieval.node == node && retrieval.expected <= now()) extend(retrieval, interest, key);
    if (retrieval.node == node && retrieval.expected <= now()) allowForRetries(retrieval, key);
    if (retrieval.node != node || retrieval.expected <= now()) {
        retrievalExpiries_.cancel(retrieval.expiry);
        Time& expected = registered_[node]->lastReply;
        // Interests that a full queue drops must not push later estimates out for ever.
        const Time limit = mapping().expectedReply(interest, node, {}) + lifetime();
        expected = mapping().expectedReply(interest, node, std::min(expected, limit));
        const Time retryTime = mapping().cycle() * mapping().retryCycles(interest);
        retrieval = {.node = node,
                     .nonce = interest.nonce,
                     .expected = expected,
                     .expiry = {},
                     .earliest = mapping().earliestReply(interest, node),
                     .isForeign = interest.foreign != nullptr,
                     .askedAt = now(),
                     .retryTime = retryTime,
                     .retriedUntil = expected + retryTime};
        expireAt(retrieval, key, std::max(now() + lifetime(), expected + retryTime + kReturnTime));
        down(FaceMessage(message));
    }
    if (wait_ == Wait::None) return;
    const Time until =
        std::min(retrieval.expected, retrieval.earliest > now() ? retrieval.earliest : kNever);
    const Time delay = wait_ == Wait::Fixed ? fixedWait_ : until - now();
    emit(waitSignal_, delay);
    up({makeWait(interest.name, delay), message.item, node});
}

// An answer that turns out to come in fragments gets the time for those, and so does one whose
// request is still in the queue. An application outside the model takes time to answer, so it may
// miss its slot once, and its Data may stand behind other long Data.
void GatewayConvergence::extend(Retrieval& retrieval, const Interest& interest, const Name& key) {
    const Address node = retrieval.node;
    const std::optional<Time> rest = mapping().expectedRest(interest.name, node);
    if (mapping().holdsOvertakenFrames(node))
        retrieval.expected = mapping().expectedReply(interest, node, {});
    else if (retrieval.isForeign && rest && retrieval.extensionsLeft-- > 0)
        retrieval.expected = *rest;
    else if (!std::exchange(retrieval.extended, true))
        retrieval.expected =
            rest.value_or(retrieval.expected + (retrieval.isForeign ? mapping().cycle() : Time{0}));
    else
        return;
    expireAt(retrieval, key, std::max(retrieval.expected, now()) + lifetime());
}

// Where the MAC repeats frames, a late answer is far more likely queued than lost, and a second
// Interest would delay every later answer until none is in time. The queues keep their order, so it
// is lost only if a later Interest has been answered, or the node has been silent for all retries.
void GatewayConvergence::allowForRetries(Retrieval& retrieval, const Name& key) {
    const Registration& node = registrations_.at(retrieval.node);
    if (retrieval.retryTime == Time{0} || node.answeredUpTo > retrieval.askedAt) return;
    const Time until =
        std::max(retrieval.retriedUntil, node.answeredAt + mapping().cycle() + retrieval.retryTime);
    if (until <= now()) return;
    const Time cycle = mapping().cycle();
    retrieval.expected += cycle * (((now() - retrieval.expected) / cycle) + 1);
    expireAt(retrieval, key, until + lifetime());
}

void GatewayConvergence::expireAt(Retrieval& retrieval, const Name& key, Time time) {
    retrievalExpiries_.cancel(retrieval.expiry);
    retrieval.expiry =
        retrievalExpiries_.add(retrieval.isForeign ? time + SlowLink::kLifetime : time, key);
}

void GatewayConvergence::fromLink(FaceMessage& message) {
    const Name& name = nameOf(message.packet);
    const Address node = message.neighbour;
    if (const auto* interest = std::get_if<Interest>(&message.packet)) {
        if (registrationPrefix().isPrefixOf(name))
            onRegistration(*interest, node);
        else if (!isEcho(*interest))
            up(std::move(message));
        return;
    }
    const auto* data = std::get_if<Data>(&message.packet);
    const auto* nack = std::get_if<Nack>(&message.packet);
    bool isAnswer =
        nack != nullptr ? takeAnswer(message, keyOf(nack->interest)) : takeAnswer(message, name);
    if (hasSeenForeign_ && data != nullptr)
        for (const Name& key : otherKeysAnsweredBy(*data))
            isAnswer = takeAnswer(message, key) || isAnswer;

    if (isAnswer) {
        message.tags.keep = true;
    } else if (!owns(node, name)) {
        log("refuses ", message, " from station ", node);
        emit(refusedSignal_);
        drop(message.item, Loss::Refused);
        return;
    } else if (data != nullptr) {
        emit(custodySignal_);
        message.tags.keep = message.tags.unsolicited = true;
    }
    up(std::move(message));
}

// A node may repeat an Interest that it has overheard, which the gateway then hears again.
bool GatewayConvergence::isEcho(const Interest& interest) const {
    const auto found =
        interest.foreign ? retrievals_.find(keyOf(interest)) : retrievals_.find(interest.name);
    return found != retrievals_.end() && found->second.nonce == interest.nonce;
}

// An Interest that went to all nodes may be answered through any of them. After a WAIT nothing is
// pending in the forwarder, so the answer to an application must last until that asks again: Data
// in the content store, however short its FreshnessPeriod, and a refusal here.
bool GatewayConvergence::takeAnswer(FaceMessage& message, const Name& key) {
    const auto found = retrievals_.find(key);
    if (found == retrievals_.end()) return false;
    Retrieval& retrieval = found->second;
    if (retrieval.node != message.neighbour && !mapping().addressesAll()) return false;
    if (Registration* node = registered_[retrieval.node]) {
        node->answeredAt = now();
        node->answeredUpTo = std::max(node->answeredUpTo, retrieval.askedAt);
    }
    if (retrieval.isForeign && wait_ != Wait::None) {
        const Time returned = std::max(retrieval.expected, now()) + lifetime() +
                              (wait_ == Wait::Fixed ? fixedWait_ : Time{0});
        const auto* data = std::get_if<Data>(&message.packet);
        if (data != nullptr ? isLinkNotice(*data) : std::holds_alternative<Nack>(message.packet)) {
            retrieval.refusal = message.packet;
            retrievalExpiries_.cancel(retrieval.expiry);
            retrieval.expiry = retrievalExpiries_.add(returned, key);
            return true;
        }
        message.tags.awaitedUntil = std::max(message.tags.awaitedUntil, returned);
    }
    retrievalExpiries_.cancel(retrieval.expiry);
    retrievals_.erase(found);
    return true;
}

bool GatewayConvergence::owns(Address node, const Name& name) const {
    const Registration* registration = registered_[node];
    return registration != nullptr && registration->prefix.isPrefixOf(name);
}

void GatewayConvergence::onRegistration(const Interest& interest, Address node) {
    if (concernsFurtherPrefix(interest.name)) {
        const bool isAccepted = changeFurther(interest.name, node);
        if (!isAccepted) emit(refusedSignal_);
        down({isAccepted ? Packet(makeAck(interest.name)) : Nack{interest},
              {},
              node,
              {.control = true}});
        return;
    }
    // The answer to a certificate has the gateway's own in its name, in the same place.
    const bool certified = interest.name.afterKeyword(kCertificateKeyword).has_value();
    const Name request = interest.name.after(registrationPrefix());
    const Name prefix = certified ? request.parent().parent() : request;
    const bool refreshes = registered_[node] != nullptr && registered_[node]->prefix == prefix;
    if (prefix.isRoot() || !(refreshes || (hasRoomFor(node) && claim(prefix, node)))) {
        emit(refusedSignal_);
        down({Nack{interest}, {}, node, {.control = true}});
        return;
    }
    if (registered_[node] != nullptr && !refreshes) unregister(node);
    enrol(node, prefix, after(now(), registrationLifetime_));
    down({makeAck(interest.name), {}, node, {.control = true}});
}

bool GatewayConvergence::overlapsAnother(const Name& prefix, Address node) const {
    return std::ranges::any_of(registrations_, [&](const auto& each) {
        return each.first != node && overlap(each.second.prefix, prefix);
    });
}

// A further prefix is only a route. Data under it is taken if the node was asked for it.
bool GatewayConvergence::changeFurther(const Name& request, Address node) {
    const bool adds = additionPrefix().isPrefixOf(request);
    const Further further{node, request.after(adds ? additionPrefix() : removalPrefix())};
    const Name& prefix = further.second;
    if (!adds) removeFurther(further);
    if (!adds || owns(node, prefix)) return true;
    const auto isOwn = [&](const auto& each) { return each.first.first == node; };
    if (registered_[node] == nullptr || prefix.isRoot() || overlapsAnother(prefix, node) ||
        (!further_.contains(further) &&
         std::ranges::count_if(further_, isOwn) >= kMostFurtherPrefixes))
        return false;
    log("adds ", prefix, " for station ", node);
    furtherExpiries_.cancel(further_[further]);
    further_[further] = furtherExpiries_.add(after(now(), registrationLifetime_), further);
    route(prefix, node);
    return true;
}

void GatewayConvergence::removeFurther(const Further& further) {
    auto entry = further_.extract(further);
    if (!entry) return;
    log("forgets ", further.second);
    furtherExpiries_.cancel(entry.mapped());
    advertise({.prefix = further.second, .neighbour = further.first, .withdrawn = true});
}

void GatewayConvergence::route(const Name& prefix, Address node) const {
    const bool covered = !announcedPrefix_.isRoot() && announcedPrefix_.isPrefixOf(prefix);
    advertise({.prefix = prefix, .neighbour = node, .announced = !covered, .issued = now()});
}

bool GatewayConvergence::hasRoomFor(Address node) const {
    return registered_[node] != nullptr || mapping().isListed(node) ||
           std::ranges::count_if(registrations_, [&](const auto& each) {
               return !mapping().isListed(each.first);
           }) < kMaxUnlisted;
}

// A prefix that the gateway only presumes to be a node's gives way to one that a node registers.
// And no other station can keep a node from the prefix that the study gives it.
bool GatewayConvergence::claim(const Name& prefix, Address node) {
    const auto isAsListed = [&](Address station, const Name& name) {
        const Name* listed = mapping().listedPrefixOf(station);
        return listed != nullptr && *listed == name;
    };
    std::vector<Address> rivals;
    for (const auto& [other, held] : registrations_) {
        if (other == node || !overlap(held.prefix, prefix)) continue;
        const bool yields = isAsListed(node, prefix) && !isAsListed(other, held.prefix);
        if (!held.isPresumed && !yields) return false;
        rivals.push_back(other);
    }
    for (const Address rival : rivals) unregister(rival);
    return true;
}

// What a node has registered outlasts its association, as the published firmware registers once.
void GatewayConvergence::onRoute(const Advert& advert) {
    const auto known = registrations_.find(advert.neighbour);
    if (mapping().hasMuted(advert.neighbour)) {
        if (known != registrations_.end()) unregister(advert.neighbour);
        return;
    }
    // The node's own registration here may be stale, from before it was moved away.
    if (advert.isHandedOver && known != registrations_.end())
        return route(known->second.prefix, advert.neighbour);
    if (!(trustsLink_ || advert.isHandedOver) ||
        (known != registrations_.end() && !known->second.isPresumed))
        return;
    if (!advert.withdrawn) {
        enrol(advert.neighbour, advert.prefix, kNever);
        registrations_[advert.neighbour].isPresumed = true;
    } else if (known != registrations_.end()) {
        unregister(advert.neighbour);
    }
}

void GatewayConvergence::enrol(Address node, const Name& prefix, Time until) {
    log("registers ", prefix, " for station ", node);
    emit(registrationSignal_);
    if (registered_[node] == nullptr) registered_.set(node, &registrations_[node]);
    Registration& registration = *registered_[node];
    registrationExpiries_.cancel(registration.expiry);
    registration = {prefix, registrationExpiries_.add(until, node), registration.lastReply};
    route(prefix, node);
    publishLifetime();
}

void GatewayConvergence::unregister(Address node) {
    Registration registration = std::move(registrations_.extract(node).mapped());
    registered_.set(node, nullptr);
    log("forgets ", registration.prefix);
    for (auto next = further_.lower_bound({node, {}});
         next != further_.end() && next->first.first == node;)
        removeFurther(Further((next++)->first));
    registrationExpiries_.cancel(registration.expiry);
    advertise({.prefix = std::move(registration.prefix), .neighbour = node, .withdrawn = true});
    publishLifetime();
}

void GatewayConvergence::finish() { emit(signal("registeredNodes"), registrations_.size()); }

void GatewayConvergence::describe(Fields& fields) const {
    fields.add("Interest lifetime", lifetime());
    for (const auto& [node, registration] : registrations_)
        fields.add(registration.prefix.uri(), "station ", node, ", until ",
                   registration.expiry ? (*registration.expiry)->first : kNever);
}

}  // namespace loraicn
