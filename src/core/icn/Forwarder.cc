// SPDX-License-Identifier: MIT
#include "core/icn/Forwarder.h"

#include <algorithm>

#include "core/icn/Matching.h"
#include "core/kernel/PolicyModule.h"
#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(Forwarder);

void Forwarder::connect() {
    ItemCarrier::connect();
    if (auto* strategy = optionalPolicy<Strategy>("strategyModule")) strategy_ = strategy;
    if (auto* admission = optionalPolicy<Admission>("admissionPolicyModule"))
        admission_ = admission;
    admission_->readForwarder(parameters());
    replacementPolicy_ = optionalPolicy<ReplacementPolicy>("replacementPolicyModule");
    if (replacementPolicy_ != nullptr) emptyStore();
}

void Forwarder::receive(Port port, MessagePtr message) {
    if (const auto* packet = message->as<FaceMessage>()) {
        arrived_.reset(static_cast<FaceMessage*>(message.release()));
        on_ ? onPacket(port, *packet) : drop(packet->item, Loss::LinkDown);
        arrived_.reset();
    } else if (auto* route = message->as<RouteMessage>()) {
        routing_.onAdvert(port, std::move(route->advert));
    } else if (const auto* link = message->as<LinkMessage>()) {
        routing_.onLink(port, link->traits);
    } else {
        Component::receive(port, std::move(message));
    }
}

void Forwarder::setPower(bool on) {
    on_ = on;
    for (const Name& name : pit_.names()) abandon(name, Loss::LinkDown);
    emptyStore();
    if (on) return;
    strategy_->reset();
    admission_->reset();
}

void Forwarder::emptyStore() {
    store_ = {cacheCapacity_,
              replacementPolicy_ != nullptr ? replacementPolicy_->create(rng())
                                            : makeReplacement(parameters(), rng()),
              replacementPolicy_};
}

// In a bounded PIT, entries that never expire are meant to take up room.
void Forwarder::forgetItems(const ItemPredicate& isOver) {
    if (pitCapacity_ >= 0) return;
    for (const Name& name : pit_.abandoned(isOver)) release(name);
}

void Forwarder::onPacket(Port port, const FaceMessage& message) {
    const Arrival from{{port, message.neighbour}, message.item, message.tags};
    logAbout(from.item, message, " from ", from.face);
    if (leadsTo(from.face, LinkTraits::Kind::Wire)) wires_.received(message.packet, from.item);
    if (const auto* interest = std::get_if<Interest>(&message.packet))
        onInterest(from, *interest);
    else if (const auto* data = std::get_if<Data>(&message.packet))
        onData(from, *data);
    else if (const auto* nack = std::get_if<Nack>(&message.packet))
        onNack(from, *nack);
    else
        onPush(from, message.packet);
}

void Forwarder::dispatch(Face face, std::unique_ptr<FaceMessage> message, const Item& item,
                         const Tags& tags) const {
    message->item = item;
    message->neighbour = face.neighbour;
    message->tags = tags;
    if (leadsTo(face, LinkTraits::Kind::Wire)) wires_.sent(message->packet, item);
    host().send(face.port, std::move(message));
}

void Forwarder::check(const Forwarding& decision) const {
    for (const Face face : decision.chosen_) {
        const char* fault = nullptr;
        if (decision.rejected_)
            fault = "and also rejects it";
        else if (!routing_.isKnown(face))
            fault = "but no link or route of the forwarder has that face";
        else if (face == decision.from().face && !decision.hasAsked(face))
            fault = "which is where it came from";
        if (fault == nullptr) continue;
        coldly([&] {
            throw badAnswer(*strategy_,
                            text("forwards ", decision.name(), " to ", face, ", ", fault));
        });
    }
}

// A node that is not associated has no route at all through its radio. What its applications lose
// then, they lose for want of a link, and not because they use a wrong prefix.
Loss Forwarder::causeOfNoRoute(const Arrival& from) const {
    const auto radio = routing_.radio();
    if (radio && routing_.link(*radio).isOfARelay && routing_.fib().best({}) == nullptr)
        return Loss::LinkDown;
    const bool isCutOff = radio && !routing_.hasWires() && !routing_.fib().hasRouteThrough(*radio);
    return isCutOff && from.face.port != *radio ? Loss::LinkDown : Loss::NoRoute;
}

// Unlike reject(), this tells the downstreams nothing.
void Forwarder::abandon(const Name& key, Loss cause) {
    const Pit::Entry* pending = pit_.find(key);
    if (pending == nullptr) return;
    // An entry may have outlived its packets, whose loss has its cause already.
    const bool isTimed = pending->expiry.has_value();
    const auto isDead = [&](const Item& item) {
        return isTimed ? ledger().isLost(item) : ledger().hasCause(item);
    };
    for (const Pit::InRecord& record : release(key)->inRecords)
        if (cause != Loss::LinkDown || !isDead(record.item)) drop(record.item, cause);
}

const Pit::Entry* Forwarder::release(const Name& key) {
    const Pit::Entry* entry = pit_.take(key);
    if (entry != nullptr) {
        pitSize_.set(pit_.size());
        entry->foreign ? routing_.closeReversePath(nameOfKey(key)) : routing_.closeReversePath(key);
    }
    return entry;
}

void Forwarder::finish() {
    emit(signal("fibSize"), routing_.fib().size());
    if (lackedRoomToKeep_)
        warnOfResult(
            "a gateway keeps its nodes' Data in its content store until it is fetched, so "
            "with cacheCapacity = 0 that Data is lost");
}

std::string Forwarder::label() const {
    return text("PIT ", pit_.size(), ", FIB ", routing_.fib().size(), ", CS ", store_.size());
}

void Forwarder::describe(Fields& fields) const {
    const Fib& fib = routing_.fib();
    fields.group("PIT", text(pit_.size(), " entries"), [&] { pit_.describe(fields); });
    fields.group("FIB", text(fib.size(), " prefixes, ", routing_.reversePaths(), " temporary"),
                 [&] { fib.describe(fields); });
    fields.group("content store", text(store_.size(), " Data"), [&] { store_.describe(fields); });
}

}  // namespace loraicn
