// SPDX-License-Identifier: MIT
#pragma once

#include "core/icn/ContentStore.h"
#include "core/icn/Face.h"
#include "core/icn/Fib.h"
#include "core/icn/Pit.h"
#include "core/items/ItemHandler.h"

namespace loraicn {

/// An NDN forwarder, with one method for each pipeline.
class Forwarder : public ItemHandler {
public:
    explicit Forwarder(Host& host);

    void receive(Port port, MessagePtr message) override;
    void finish() override;
    void visitHeldItems(const ItemVisitor& visit) const override { pit_.visitTimedItems(visit); }
    std::string label() const override;
    void describe(Fields& fields) const override;

private:
    /// The circumstances of an incoming packet.
    struct Arrival {
        Face face;
        Item item;
        bool broadcast;
    };

    void onInterest(const Arrival& from, const Interest& interest);
    void onPendingInterest(const Arrival& from, const Interest& interest, Pit::Entry& entry);
    void onNewInterest(const Arrival& from, const Interest& interest);
    void forwardInterest(const Interest& interest, const Item& item, Pit::Entry& entry);
    void onData(const Arrival& from, const Data& data);
    void onUnsolicitedData(const Arrival& from, const Data& data);
    void onNack(const Arrival& from, const Nack& nack);
    void onExpiry(const Name& name, const Pit::Entry& entry);
    void forwardByFib(const Arrival& from, Packet packet);
    void sendTo(Face face, Packet packet, const Item& item) const;

    const Time pitLifetime_;
    const bool honourLifetime_;
    const bool forwardRetransmissions_;
    const bool acceptUnsolicited_;
    const Signal cacheHitSignal_ = signal("cacheHit");
    const Signal aggregatedSignal_ = signal("interestAggregated");
    const Signal expiredSignal_ = signal("interestExpired");
    const Signal pitSizeSignal_ = signal("pitSize");

    Fib fib_;
    Pit pit_{host(), [this](const Name& name, const Pit::Entry& entry) { onExpiry(name, entry); }};
    ContentStore store_;
};

}  // namespace loraicn
