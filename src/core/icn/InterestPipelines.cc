// SPDX-License-Identifier: MIT
// The part of Forwarder that takes an Interest upstream, and ends it if no Data comes.
#include <algorithm>

#include "core/icn/Forwarder.h"
#include "core/icn/Matching.h"
#include "core/kernel/PolicyModule.h"

namespace loraicn {

namespace {

/// Even a PIT without a capacity takes no Interests from outside the model beyond this size.
constexpr std::size_t kMostPending = 250'000;

/// The pending Interest as its first downstream would send it again.
Interest interestOf(const Name& key, const Pit::Entry& entry) {
    return {entry.foreign ? nameOfKey(key) : key, entry.inRecords.front().nonce, entry.lifetime,
            Bytes(entry.signatureSize, '\0'), entry.foreign};
}

Arrival firstArrivalOf(const Pit::Entry& entry) {
    return {entry.inRecords.front().face, entry.inRecords.front().item, {}};
}

}  // namespace

void Forwarder::onInterest(const Arrival& from, const Interest& interest) {
    // A node does not take leave of its old gateway. If that one forwarded its broadcast too, the
    // Data might come back this way alone, where the node no longer listens.
    if (from.tags.broadcast && routing_.hasMoved(from.face.neighbour)) {
        logDrop(from.item, "Interest", interest.name, "its sender has moved to another gateway");
        drop(from.item, Loss::NoRoute);
        return;
    }
    if (isLocalhost(interest.name) && !leadsTo(from.face, LinkTraits::Kind::Application)) {
        refuseOutOfScope(from, "Interest", interest.name);
        return;
    }
    if (from.tags.broadcast) ledger().noteBroadcastInterest(from.item);
    if (interest.foreign) [[unlikely]] {
        onForeignInterest(from, interest);
        return;
    }
    if (Pit::Entry* entry = pit_.find(interest.name)) {
        onPendingInterest(from, interest, interest.name, *entry);
        return;
    }
    admission_->onLookup(interest.name);
    const Data* cached = store_.find(interest.name);
    if (store_.capacity() > 0) emit(cacheHitSignal_, cached != nullptr);
    if (cached != nullptr)
        sendTo(from.face, *cached, from.item);
    else
        onNewInterest(from, interest, interest.name);
}

void Forwarder::onPendingInterest(const Arrival& from, const Interest& interest, const Name& key,
                                  Pit::Entry& entry) {
    if (!interest.foreign && entry.hasNonce(interest.nonce)) {
        logDrop(from.item, "Interest", interest.name,
                "its nonce is pending, so it is a copy or has looped");
        ledger().noteDuplicate(from.item);
        return;
    }
    Pit::InRecord* record = entry.inRecordOf(from.face);
    if (record != nullptr)
        *record = {from.face, interest.nonce, from.item};
    else
        entry.inRecords.push_back({from.face, interest.nonce, from.item});
    if (record != nullptr && forwardRetransmissions_) {
        const Forwarding decision =
            decide(Subject::Interest, interest.name, from, &entry,
                   interest.foreign && staysLocal(interest.name, *interest.foreign, from.face),
                   [&](Forwarding& it) { strategy_->afterReceiveRetransmission(it, interest); });
        if (decision.rejected_) {
            reject(key, "the strategy rejects it");
            return;
        }
        if (!decision.chosen_.empty()) {
            startAttempt(interest, key, from.item, entry, decision.chosen_);
            return;
        }
    }
    // Aggregation does not extend the entry, or retransmissions would keep a dead one alive.
    emit(aggregatedSignal_);
    drop(from.item, Loss::Aggregated);
}

void Forwarder::onNewInterest(const Arrival& from, const Interest& interest, const Name& key) {
    if (forked_.contains(interest.nonce)) {
        logDrop(from.item, "Interest", interest.name,
                "its nonce has passed before, so it is a late copy");
        ledger().noteDuplicate(from.item);
        return;
    }
    const Forwarding decision =
        decide(Subject::Interest, interest.name, from, nullptr,
               interest.foreign && staysLocal(interest.name, *interest.foreign, from.face),
               [&](Forwarding& it) { strategy_->afterReceiveInterest(it, interest); });
    std::vector<Face>& upstreams = decision.chosen_;

    // An overheard Interest goes on the air again only if the link allows that, and only once.
    const auto isRelay = [&](Face face) { return face.port == from.face.port; };
    if (from.tags.broadcast && std::ranges::any_of(upstreams, isRelay) &&
        !(routing_.link(from.face.port).relaysOverheard && relayed_.add(interest.nonce)))
        std::erase_if(upstreams, isRelay);

    if (upstreams.empty()) {
        logDrop(from.item, "Interest", interest.name,
                decision.rejected_ ? "the strategy rejects it" : "it has no next hop");
        drop(from.item, causeOfNoRoute(from));
        // Every station but one has no route for a broadcast Interest, so none of them objects.
        if (!from.tags.broadcast) sendTo(from.face, Nack{interest}, from.item);
        return;
    }
    if (!makeRoomInPit() || (!from.item.tracked() && pit_.size() >= kMostPending)) {
        logDrop(from.item, "Interest", interest.name, "the PIT is full");
        drop(from.item, Loss::PitFull);
        return;
    }
    Pit::Entry& entry = pit_.insert(key);
    entry.inRecords.push_back({from.face, interest.nonce, from.item});
    pitSize_.set(pit_.size());
    routing_.openReversePath(interest.name, from.face);
    startAttempt(interest, key, from.item, entry, upstreams);
}

bool Forwarder::makeRoomInPit() {
    if (pitCapacity_ < 0 || std::cmp_less(pit_.size(), pitCapacity_)) return true;
    if (!overwrites_ || pitCapacity_ == 0) return false;
    abandon(pit_.oldest(), Loss::PitFull);
    return true;
}

// A downstream's Interest, whether its first or a retransmission, gets a whole lifetime and all of
// the forwarder's own retransmissions. The upstreams of an earlier attempt no longer count.
void Forwarder::startAttempt(const Interest& interest, const Name& key, const Item& item,
                             Pit::Entry& entry, std::span<const Face> upstreams) {
    entry.outRecords.clear();
    entry.lifetime = interest.lifetime;
    entry.signatureSize = interest.signature.size();
    entry.foreign = interest.foreign;
    const Time expiry = after(now(), lifetimeOf(entry, upstreams));
    // Other applications may be waiting for longer than this one will.
    if (!entry.foreign || !entry.expiry || entry.expiresAt() < expiry)
        pit_.expireAt(key, entry, expiry);
    const auto isLink = [&](Face face) { return !leadsTo(face, LinkTraits::Kind::Application); };
    if (hopRetransmissions_ > 0 && std::ranges::any_of(upstreams, isLink)) {
        entry.retransmissionsLeft = hopRetransmissions_;
        awaitRetransmission(key, entry);
    }
    sendInterest(interest, item, entry, upstreams);
}

void Forwarder::sendInterest(const Interest& interest, const Item& item, Pit::Entry& entry,
                             std::span<const Face> upstreams) {
    for (const Face upstream : upstreams) {
        if (Pit::OutRecord* record = entry.outRecordOf(upstream))
            *record = {upstream, now()};
        else
            entry.outRecords.push_back({upstream, now()});
        sendTo(upstream, interest, item);
    }
    if (entry.outRecords.size() > 1) forked_.add(interest.nonce);
}

// The entry must last until the slowest upstream can have answered.
Time Forwarder::lifetimeOf(const Pit::Entry& entry, std::span<const Face> upstreams) const {
    const Time usual = honourLifetime_ && entry.lifetime != kNever ? entry.lifetime : pitLifetime_;
    Time longest{};
    for (const Face upstream : upstreams) {
        const LinkTraits& link = routing_.link(upstream.port);
        longest = std::max(
            longest, entry.foreign ? foreignLifetime(usual, link) : link.lifetime.value_or(usual));
    }
    return longest;
}

void Forwarder::onRetransmissionDue(const Name& key) {
    Pit::Entry& entry = *pit_.find(key);
    const Arrival first = firstArrivalOf(entry);
    const Interest interest = interestOf(key, entry);
    const Forwarding decision =
        decide(Subject::Interest, interest.name, first, &entry,
               entry.foreign && staysLocal(interest.name, *entry.foreign, first.face),
               [&](Forwarding& it) { strategy_->onRetransmissionDue(it); });
    if (decision.rejected_) {
        reject(key, "the strategy rejects it");
        return;
    }
    sendInterest(interest, first.item, entry, decision.chosen_);
    if (--entry.retransmissionsLeft > 0) awaitRetransmission(key, entry);
}

void Forwarder::awaitRetransmission(const Name& key, Pit::Entry& entry) {
    const Time due = after(now(), hopRetransmitAfter_);
    pit_.retransmitAt(key, entry, entry.expiresAt() <= due ? kNever : due);
}

void Forwarder::onNack(const Arrival& from, const Nack& nack) {
    const Name& name = nack.interest.name;
    const Name key = keyOf(nack.interest);
    Pit::Entry* entry = pit_.find(key);
    Pit::OutRecord* record = entry != nullptr ? entry->outRecordOf(from.face) : nullptr;
    if (record == nullptr) {
        logDrop(from.item, "NACK", name, "no Interest is pending on its face");
        ledger().noteTimeout(from.item);
        return;
    }
    record->nacked = true;
    const Arrival first = firstArrivalOf(*entry);
    const Forwarding decision =
        decide(Subject::Interest, name, first, entry,
               entry->foreign && staysLocal(name, *entry->foreign, first.face),
               [&](Forwarding& it) { strategy_->afterReceiveNack(it, from.face); });
    // An application answers in no time, so asking it again and again would stop the clock.
    for (const Pit::OutRecord& asked : entry->outRecords)
        if (asked.nacked && std::ranges::count(decision.chosen_, asked.face) > 0)
            throw badAnswer(*strategy_, text("answers a NACK by forwarding ", name, " to ",
                                             asked.face, ", which has refused it already"));

    if (decision.rejected_) {
        reject(key, "the strategy rejects it", nack.reason);
    } else if (!decision.chosen_.empty()) {
        const Time needed = after(now(), lifetimeOf(*entry, decision.chosen_));
        pit_.expireAt(key, *entry, std::max(entry->expiresAt(), needed));
        sendInterest(interestOf(key, *entry), first.item, *entry, decision.chosen_);
    } else if (std::ranges::all_of(entry->outRecords, &Pit::OutRecord::nacked)) {
        reject(key, "every upstream has sent a NACK", nack.reason);
    } else {
        logDrop(from.item, "NACK", name, "another upstream may still answer");
    }
}

void Forwarder::onExpiry(const Name& key) {
    emit(expiredSignal_);
    const Pit::Entry* entry = release(key);
    if (entry == nullptr) return;
    const Name name = entry->foreign ? nameOfKey(key) : key;
    strategy_->beforeExpireInterest(name, *entry);
    for (const Pit::InRecord& record : entry->inRecords) {
        logAbout(record.item, "the Interest for ", name, " expires");
        ledger().noteTimeout(record.item);
    }
}

void Forwarder::reject(const Name& key, const char* cause, Nack::Reason reason) {
    const Pit::Entry* entry = release(key);
    if (entry == nullptr) return;
    const Name name = entry->foreign ? nameOfKey(key) : key;
    for (const Pit::InRecord& record : entry->inRecords) {
        logDrop(record.item, "Interest", name, cause);
        drop(record.item, Loss::NoRoute);
        sendTo(record.face, Nack{{name, record.nonce, entry->lifetime, {}, entry->foreign}, reason},
               record.item);
    }
}

}  // namespace loraicn
