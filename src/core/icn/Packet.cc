// SPDX-License-Identifier: MIT
#include "core/icn/Packet.h"

#include <array>

#include "core/icn/Conventions.h"

namespace loraicn {

bool isForeign(const Packet& packet) {
    if (const auto* interest = std::get_if<Interest>(&packet)) return interest->foreign != nullptr;
    if (const auto* data = std::get_if<Data>(&packet)) return data->foreign != nullptr;
    const auto* nack = std::get_if<Nack>(&packet);
    return nack != nullptr && nack->interest.foreign != nullptr;
}

std::string labelOf(const Packet& packet) {
    constexpr std::array kKinds{"Interest ", "Data ", "Indication ", "NACK "};
    const auto* data = std::get_if<Data>(&packet);
    return (data != nullptr && waitOf(*data) ? "WAIT " : kKinds.at(packet.index())) +
           nameOf(packet).uri();
}

void describePacket(const Packet& packet, Fields& fields) {
    fields.add("name", nameOf(packet));
    if (const auto* interest = std::get_if<Interest>(&packet)) {
        fields.add("nonce", interest->nonce);
        if (interest->lifetime != kNever) fields.add("lifetime", interest->lifetime);
    } else if (const auto* data = std::get_if<Data>(&packet)) {
        fields.add("content", toHex(data->content));
    }
}

}  // namespace loraicn
