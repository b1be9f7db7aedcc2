// SPDX-License-Identifier: MIT
#pragma once

#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "core/icn/Packet.h"
#include "core/items/Item.h"
#include "core/kernel/Host.h"

namespace loraicn {

/// Where a forwarder's packet comes from or goes: a port and, on a shared link, one neighbour.
struct Face {
    Port port{};
    Address neighbour = kNoAddress;

    bool operator==(const Face&) const = default;
    friend std::ostream& operator<<(std::ostream& out, Face face) {
        out << "face " << static_cast<int>(face.port);
        if (face.neighbour == kBroadcast) return out << " (broadcast)";
        return face.neighbour == kNoAddress ? out : out << " (station " << face.neighbour << ')';
    }
};

/// A packet between a forwarder and an application or link.
struct FaceMessage : MessageOf<FaceMessage> {
    FaceMessage(Packet packet, Item item, Address neighbour = kNoAddress, bool broadcast = false)
        : packet(std::move(packet)), item(item), neighbour(neighbour), broadcast(broadcast) {}
    std::string label() const override { return labelOf(packet); }
    void describe(Fields& fields) const override {
        describePacket(packet, fields);
        if (item.tracked()) fields.add("item", item.id, ", created at ", item.created);
    }

    Packet packet;
    Item item;
    Address neighbour;  ///< The destination on the way down, the source on the way up.
    bool broadcast;     ///< It arrived as a broadcast, so it may be meant for another station.
};

/// To a forwarder: names under this prefix lie behind the sender.
struct RouteMessage : MessageOf<RouteMessage> {
    explicit RouteMessage(Name prefix, Address neighbour = kNoAddress)
        : prefix(std::move(prefix)), neighbour(neighbour) {}
    std::string label() const override { return "route " + prefix.uri(); }

    Name prefix;
    Address neighbour;
};

/// A link whose packets are limited in size, as applications see it during set-up.
class SizeLimitedLink {
public:
    virtual ~SizeLimitedLink() = default;

    /// From start() on: throws ParameterError, which blames `culprits`, if it could never send
    /// this.
    virtual void requireFit(const Packet& packet, std::vector<std::string> culprits) const = 0;
};

}  // namespace loraicn
