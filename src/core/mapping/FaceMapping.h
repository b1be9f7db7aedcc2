// SPDX-License-Identifier: MIT
#pragma once

#include "core/icn/Face.h"
#include "core/items/ItemHandler.h"
#include "core/mapping/BroadcastQueue.h"
#include "core/mapping/Scheme.h"

namespace loraicn {

/// Maps a forwarder's faces onto the DSME MAC: one face per neighbour, and a way onto the air for
/// each kind of packet.
class FaceMapping : public ItemHandler, public SizeLimitedLink {
public:
    explicit FaceMapping(Host& host);

    void requireFit(const Packet& packet, std::vector<std::string> culprits) const override;

    void connect() override;
    void start() override;
    void receive(Port port, MessagePtr message) override;
    void visitHeldItems(const ItemVisitor& visit) const override;
    std::string label() const override;

private:
    bool atGateway() const { return mac_->address() == MacService::kCoordinator; }
    BroadcastQueue makeQueue(const std::string& perBroadcast, const std::string& backlog);
    void onPacket(FaceMessage& message);
    void onFrame(const MacFrame& frame);
    void onBeaconNotice();

    const Scheme scheme_{parameters()};
    const Port forwarder_ = port("face");
    const Port lower_ = port("lowerLayer");
    const Signal broadcastSignal_ = signal("broadcastPackets");
    MacService* mac_ = nullptr;
    BroadcastQueue interests_ = makeQueue("interestsPerBroadcast", "interestBacklog");
    BroadcastQueue data_ = makeQueue("dataPerBroadcast", "dataBacklog");
    bool dataGoesFirst_ = false;
};

}  // namespace loraicn
