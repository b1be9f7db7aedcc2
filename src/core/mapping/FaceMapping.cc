// SPDX-License-Identifier: MIT
#include "core/mapping/FaceMapping.h"

#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(FaceMapping);

FaceMapping::FaceMapping(Host& host) : ItemHandler(host) {}

BroadcastQueue FaceMapping::makeQueue(const std::string& perBroadcast, const std::string& backlog) {
    return {static_cast<std::size_t>(parameters().integer(perBroadcast, 1)),
            static_cast<std::size_t>(parameters().integer(backlog)),
            [this](const Item& item, Loss cause) { drop(item, cause); }};
}

void FaceMapping::connect() {
    ItemHandler::connect();
    mac_ = &peer<MacService>("macModule");
    LinkNeeds needs = atGateway() ? LinkNeeds{} : scheme_.nodeNeeds();
    needs.beaconNotices = atGateway() && scheme_.gatewayBroadcasts();
    needs.identity = parameters().parsed("prefix", Name::fromUri).uri();
    mac_->provide(needs);
}

void FaceMapping::start() {
    if (!atGateway()) {
        send<RouteMessage>(forwarder_, Name{}, MacService::kCoordinator);
        return;
    }
    for (const Member& node : mac_->nodes())
        send<RouteMessage>(forwarder_, Name::fromUri(node.needs.identity), node.address);
}

void FaceMapping::requireFit(const Packet& packet, std::vector<std::string> culprits) const {
    const Access access = scheme_.accessFor(packet, atGateway());
    const std::size_t size =
        Scheme::waitsForBeacon(access) ? encodeAggregate({packet}).size() : encodedSize(packet);
    mac_->requireFit(size, access, std::move(culprits));
}

void FaceMapping::receive(Port port, MessagePtr message) {
    if (auto* packet = message->as<FaceMessage>())
        onPacket(*packet);
    else if (const auto* indication = message->as<DataIndication>())
        onFrame(*indication->frame);
    else if (message->as<BeaconNotice>() != nullptr)
        onBeaconNotice();
    else
        Component::receive(port, std::move(message));
}

void FaceMapping::onPacket(FaceMessage& message) {
    const Access access = scheme_.accessFor(message.packet, atGateway());
    if (Scheme::waitsForBeacon(access))
        (std::holds_alternative<Interest>(message.packet) ? interests_ : data_).add(message);
    else
        send<DataRequest>(lower_,
                          std::make_shared<PacketPayload>(std::move(message.packet), message.item),
                          message.neighbour, access);
}

void FaceMapping::onFrame(const MacFrame& frame) {
    if (const auto* single = dynamic_cast<const PacketPayload*>(frame.payload.get())) {
        send<FaceMessage>(forwarder_, single->packet, single->item, frame.source,
                          frame.destination == kBroadcast);
        return;
    }
    const auto& aggregate = dynamic_cast<const AggregatePayload&>(*frame.payload);
    for (std::size_t i = 0; i < aggregate.packets.size(); ++i) {
        Item own;
        for (const auto& [station, item] : aggregate.audiences[i])
            if (station == mac_->address()) own = item;
        send<FaceMessage>(forwarder_, aggregate.packets[i], own, frame.source, true);
    }
}

// A beacon has room for one payload and announces one broadcast. Interests and Data that want
// the same of the two take turns.
void FaceMapping::onBeaconNotice() {
    std::array turns{std::pair{&interests_, scheme_.accessFor(Interest{}, true)},
                     std::pair{&data_, scheme_.accessFor(Data{}, true)}};
    if (std::exchange(dataGoesFirst_, !dataGoesFirst_)) std::swap(turns[0], turns[1]);
    std::optional<Access> taken;
    for (const auto& [queue, access] : turns) {
        if (queue->length() == 0 || access == taken) continue;
        if (auto broadcast = queue->takeBroadcast(mac_->capacity(access))) {
            emit(broadcastSignal_, broadcast->packets.size());
            send<DataRequest>(lower_, std::move(broadcast), kBroadcast, access);
            taken = access;
        }
    }
}

void FaceMapping::visitHeldItems(const ItemVisitor& visit) const {
    interests_.visitItems(visit);
    data_.visitItems(visit);
}

std::string FaceMapping::label() const {
    const std::size_t waiting = interests_.length() + data_.length();
    return waiting == 0 ? "" : text(waiting, " wait for the beacon");
}

}  // namespace loraicn
