// SPDX-License-Identifier: MIT
#include "core/icn/Forwarder.h"

#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(Forwarder);

Forwarder::Forwarder(Host& host)
    : ItemHandler(host),
      pitLifetime_(parameters().period("pitLifetime")),
      honourLifetime_(parameters().flag("honourLifetime")),
      forwardRetransmissions_(parameters().flag("forwardRetransmissions")),
      acceptUnsolicited_(parameters().flag("acceptUnsolicited")),
      store_(parameters().integer("cacheCapacity"), makeReplacement(parameters(), rng())) {
    emit(pitSizeSignal_, 0);
}

void Forwarder::receive(Port port, MessagePtr message) {
    if (const auto* route = message->as<RouteMessage>()) {
        fib_.add(route->prefix, {port, route->neighbour});
        return;
    }
    const auto* incoming = message->as<FaceMessage>();
    if (incoming == nullptr) {
        Component::receive(port, std::move(message));
        return;
    }
    const Arrival from{{port, incoming->neighbour}, incoming->item, incoming->broadcast};
    log(*incoming, " from ", from.face);
    if (const auto* interest = std::get_if<Interest>(&incoming->packet))
        onInterest(from, *interest);
    else if (const auto* data = std::get_if<Data>(&incoming->packet))
        onData(from, *data);
    else if (const auto* nack = std::get_if<Nack>(&incoming->packet))
        onNack(from, *nack);
    else
        forwardByFib(from, incoming->packet);
}

void Forwarder::onInterest(const Arrival& from, const Interest& interest) {
    if (Pit::Entry* entry = pit_.find(interest.name)) {
        onPendingInterest(from, interest, *entry);
        return;
    }
    const Data* cached = store_.find(interest.name);
    emit(cacheHitSignal_, cached != nullptr);
    if (cached != nullptr)
        sendTo(from.face, *cached, from.item);
    else
        onNewInterest(from, interest);
}

void Forwarder::onPendingInterest(const Arrival& from, const Interest& interest,
                                  Pit::Entry& entry) {
    // A known nonce is a copy, or a loop.
    if (entry.hasNonce(interest.nonce)) return;

    Pit::InRecord* record = entry.recordOf(from.face);
    if (record != nullptr)
        *record = {from.face, interest.nonce, from.item};
    else
        entry.downstreams.push_back({from.face, interest.nonce, from.item});

    if (record != nullptr && forwardRetransmissions_) {
        forwardInterest(interest, from.item, entry);
        return;
    }
    // Aggregation does not extend the entry, or retransmissions would keep a dead one alive.
    emit(aggregatedSignal_);
    drop(from.item, Loss::Aggregated);
}

void Forwarder::onNewInterest(const Arrival& from, const Interest& interest) {
    const std::optional<Face> upstream = fib_.nextHop(interest.name, from.face);
    if (!upstream) {
        // Every station but one has no route for a broadcast Interest, so none of them objects.
        drop(from.item, Loss::NoRoute);
        if (!from.broadcast) sendTo(from.face, Nack{interest}, from.item);
        return;
    }
    Pit::Entry& entry = pit_.insert(interest.name);
    entry.downstreams.push_back({from.face, interest.nonce, from.item});
    entry.upstream = *upstream;
    emit(pitSizeSignal_, pit_.size());
    forwardInterest(interest, from.item, entry);
}

void Forwarder::forwardInterest(const Interest& interest, const Item& item, Pit::Entry& entry) {
    const bool asAsked = honourLifetime_ && interest.lifetime != kNever;
    pit_.expireAt(interest.name, entry, after(now(), asAsked ? interest.lifetime : pitLifetime_));
    sendTo(entry.upstream, interest, item);
}

void Forwarder::onData(const Arrival& from, const Data& data) {
    const auto downstreams = pit_.take(data.name);
    if (downstreams.empty()) {
        onUnsolicitedData(from, data);
        return;
    }
    emit(pitSizeSignal_, pit_.size());
    store_.insert(data);
    for (const Pit::InRecord& record : downstreams) sendTo(record.face, data, record.item);
}

void Forwarder::onUnsolicitedData(const Arrival& from, const Data& data) {
    if (!acceptUnsolicited_) {
        drop(from.item, Loss::Expired);
        return;
    }
    store_.insert(data);
    forwardByFib(from, data);
}

void Forwarder::onNack(const Arrival& from, const Nack& nack) {
    const Pit::Entry* entry = pit_.find(nack.interest.name);
    if (entry == nullptr || entry->upstream != from.face) return;
    for (const Pit::InRecord& record : pit_.take(nack.interest.name)) {
        drop(record.item, Loss::NoRoute);
        sendTo(record.face, Nack{{nack.interest.name, record.nonce, nack.interest.lifetime}},
               record.item);
    }
    emit(pitSizeSignal_, pit_.size());
}

void Forwarder::onExpiry(const Name& name, const Pit::Entry& entry) {
    log("the Interest for ", name, " expires");
    emit(expiredSignal_);
    emit(pitSizeSignal_, pit_.size());
    for (const Pit::InRecord& record : entry.downstreams) ledger().noteTimeout(record.item);
}

// Pushed Data and indications leave no state: they follow the routes away from their producer.
void Forwarder::forwardByFib(const Arrival& from, Packet packet) {
    if (const auto next = fib_.nextHop(nameOf(packet), from.face))
        sendTo(*next, std::move(packet), from.item);
    else
        drop(from.item, Loss::NoRoute);
}

void Forwarder::sendTo(Face face, Packet packet, const Item& item) const {
    send<FaceMessage>(face.port, std::move(packet), item, face.neighbour);
}

void Forwarder::finish() { emit(signal("fibSize"), fib_.size()); }

std::string Forwarder::label() const {
    return text("PIT ", pit_.size(), ", FIB ", fib_.size(), ", CS ", store_.size());
}

void Forwarder::describe(Fields& fields) const {
    fields.group("PIT", text(pit_.size(), " entries"), [&] { pit_.describe(fields); });
    fields.group("FIB", text(fib_.size(), " prefixes"), [&] { fib_.describe(fields); });
    fields.group("content store", text(store_.size(), " Data"), [&] { store_.describe(fields); });
}

}  // namespace loraicn
