// SPDX-License-Identifier: MIT
#include "core/apps/App.h"

namespace loraicn {

void App::receive(Port port, MessagePtr message) {
    const auto* incoming = message->as<FaceMessage>();
    if (incoming == nullptr)
        Component::receive(port, std::move(message));
    else if (const auto* interest = std::get_if<Interest>(&incoming->packet))
        onInterest(*interest, incoming->item);
    else if (const auto* data = std::get_if<Data>(&incoming->packet))
        onData(*data, incoming->item);
    else if (const auto* indication = std::get_if<Indication>(&incoming->packet))
        onIndication(*indication, incoming->item);
    else
        onNack(std::get<Nack>(incoming->packet));
}

void App::onInterest(const Interest& interest, const Item& item) {
    drop(item, Loss::NoRoute);
    put(Nack{interest}, item);
}

void App::requireFit(const Packet& packet, const std::vector<std::string>& culprits) const {
    if (!parameters().string("linkModule").empty())
        peer<SizeLimitedLink>("linkModule").requireFit(packet, culprits);
}

}  // namespace loraicn
