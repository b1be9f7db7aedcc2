// SPDX-License-Identifier: MIT
// The part of Forwarder that takes Data downstream or into the store, and pushes onwards.
#include <algorithm>

#include "core/icn/Forwarder.h"
#include "core/icn/Matching.h"

namespace loraicn {

void Forwarder::onData(const Arrival& from, const Data& data) {
    if (isLocalhost(data.name) && !leadsTo(from.face, LinkTraits::Kind::Application)) {
        refuseOutOfScope(from, "Data", data.name);
        return;
    }
    const bool answersOthers = hasSeenForeign_ && satisfyOtherKeys(from, data);
    const Pit::Entry* entry = release(data.name);
    const bool answers = entry != nullptr || answersOthers;
    const bool isWanted = answers || acceptUnsolicited_;
    // An application that takes a push may tell others of it, whatever the admission says.
    const auto isTaken = [&] {
        const auto takesPush = [&](Face face) { return routing_.takesPush(face.port); };
        return !answers && routing_.fib().match(data.name, takesPush);
    };
    if (!isLinkNotice(data) &&
        (from.tags.keep ||
         (isWanted && (admission_->admits(data, from.tags.hops, rng()) || isTaken()))))
        keep(data, from.tags.awaitedUntil);
    if (!answers) from.tags.keep ? onKeptData(from, data) : onUnsolicitedData(from, data);
    if (entry == nullptr) return;
    if (std::ranges::none_of(entry->inRecords, &Item::tracked, &Pit::InRecord::item))
        ledger().noteDataForOthers(from.item);
    strategy_->beforeSatisfyInterest(data, from.face, *entry);
    for (const Pit::InRecord& record : entry->inRecords)
        sendTo(record.face, data, record.item, {.hops = from.tags.hops});
}

void Forwarder::keep(const Data& data, Time awaitedUntil) {
    store_.insert(data);
    if (data.foreign || awaitedUntil != Time{0}) store_.noteArrival(data, now(), awaitedUntil);
}

// Data that no Interest waits for goes on only if its sender's tags, an application's route or
// `acceptUnsolicited` ask for that.
void Forwarder::onUnsolicitedData(const Arrival& from, const Data& data) {
    const Fib& fib = routing_.fib();
    const auto takesBroadcast = [&](Face face) { return routing_.takesBroadcast(face.port); };
    const auto takesPush = [&](Face face) { return routing_.takesPush(face.port); };
    const auto listener = from.tags.broadcast ? fib.match(data.name, takesBroadcast) : std::nullopt;

    if (const auto radio = routing_.radio(); radio && from.tags.toAllStations) {
        sendTo({*radio, kBroadcast}, data, from.item, {.control = true, .unsolicited = true});
    } else if (listener) {
        sendTo(*listener, data, from.item);
    } else if (acceptUnsolicited_ || from.tags.unsolicited) {
        onPush(from, data);
    } else if (const auto taker = fib.match(data.name, takesPush)) {
        // The application may tell others of the Data, and they will look for it in the store.
        keep(data);
        sendTo(*taker, data, from.item);
    } else {
        logDrop(from.item, "Data", data.name, "no Interest is pending for it");
        ledger().noteLateData(from.item);
    }
}

// Kept Data travels no further until an Interest fetches it from the store. If it was pushed,
// nobody knows of it yet, so the station's own application gets it too.
void Forwarder::onKeptData(const Arrival& from, const Data& data) {
    if (cacheCapacity_ == 0 && (!from.tags.unsolicited || routing_.hasWires()))
        lackedRoomToKeep_ = true;
    const auto app = routing_.fib().match(
        data.name, [&](Face face) { return leadsTo(face, LinkTraits::Kind::Application); });
    if (app && from.tags.unsolicited)
        sendTo(*app, data, from.item);
    else
        ledger().noteTimeout(from.item);
}

// Pushed Data and indications leave no state: they follow the routes away from their producer.
void Forwarder::onPush(const Arrival& from, const Packet& packet) {
    const Forwarding decision =
        decide(Subject::Push, nameOf(packet), from, nullptr, isLocalhost(nameOf(packet)),
               [&](Forwarding& it) { strategy_->afterReceivePush(it, packet); });
    for (const Face next : decision.chosen_) sendTo(next, packet, from.item, {.unsolicited = true});
    if (!decision.chosen_.empty()) return;
    logDrop(from.item, "push", nameOf(packet), "it has no next hop");
    drop(from.item, causeOfNoRoute(from));
}

}  // namespace loraicn
