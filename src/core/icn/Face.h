// SPDX-License-Identifier: MIT
#pragma once

#include <optional>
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

/// What a link and a forwarder tell each other about a packet. It is not on the air.
struct Tags {
    bool broadcast = false;  ///< It arrived as a broadcast, so it may be meant for another station.
    bool control = false;    ///< It manages the link, and goes in the CAP.
    bool unsolicited = false;    ///< It is pushed, and answers no Interest.
    bool selfProtected = false;  ///< Its application protects it, so it needs no signature.
    bool toAllStations = false;  ///< Its application wants it broadcast by the station's radio.
    bool keep = false;  ///< It is to wait in the content store, whatever the admission policy says.
    /// If a child has sent it to a relay: that relay's parent, to which a push goes on.
    Address onwardsTo = kNoAddress;
    std::size_t foreignSize =
        0;         ///< If not 0, it stands for another protocol's message of this size.
    int hops = 0;  ///< The links that Data has crossed since a producer or a cache sent it.
    /// Of kept Data: until when a consumer that was told to WAIT may come back for it.
    Time awaitedUntil{};
};

/// A packet between a forwarder and an application or link.
struct FaceMessage : MessageOf<FaceMessage> {
    template <class Kind>
    FaceMessage(Kind&& packet, Item item, Address neighbour = kNoAddress, Tags tags = {})
        : packet(std::forward<Kind>(packet)), item(item), neighbour(neighbour), tags(tags) {}
    std::string label() const override { return labelOf(packet); }
    void describe(Fields& fields) const override {
        describePacket(packet, fields);
        if (item.tracked()) fields.add("item", item.id, ", created at ", item.created);
    }

    Packet packet;
    Item item;
    Address neighbour;  ///< The destination on the way down, the source on the way up.
    Tags tags;
};

/// What is known of the way to a prefix.
struct Advert {
    Name prefix;
    Address neighbour = kNoAddress;
    bool announced = true;  ///< Whether forwarders pass it on over their wires.
    bool withdrawn = false;
    bool takesPush = false;       ///< The application behind it wants Data that nobody asked for.
    bool takesBroadcast = false;  ///< It wants the Data that the station hears as a broadcast.
    bool isDirect = false;        ///< It leads to another node, and not to the gateway.
    bool isHandedOver = false;    ///< The link vouches for a node that has registered elsewhere.
    Time issued{};    ///< A later one is preferred, so that routes follow a moving node.
    double cost = 0;  ///< Among equally recent ones, the cheapest is.
    std::uint64_t origin =
        0;  ///< Tells announcers of one prefix apart; the first forwarder sets it.
    /// Its place among its origin's adverts and withdrawals. The first forwarder sets it.
    std::uint64_t serial = 0;
};

/// To a forwarder: names under a prefix lie behind the sender, or no longer do.
struct RouteMessage : MessageOf<RouteMessage> {
    explicit RouteMessage(Advert advert) : advert(std::move(advert)) {}
    std::string label() const override {
        return (advert.withdrawn ? "withdraw " : "route ") + advert.prefix.uri();
    }

    Advert advert;
};

/// A link that is much slower than applications outside the model expect.
class SlowLink {
public:
    /// Their Interests stay pending at least this long, so that the Data is cached when it comes,
    /// and the application's next Interest finds it.
    static constexpr Time kLifetime = std::chrono::minutes{10};

    virtual ~SlowLink() = default;

    /// How long after sending this Interest to a neighbour its answer is overdue.
    virtual Time answerTime(const Interest& interest, Address neighbour) const = 0;
};

/// What lies behind a port of a forwarder.
struct LinkTraits {
    enum class Kind : std::uint8_t { Application, Wire, Radio };

    Kind kind = Kind::Application;
    /// How long an Interest that goes out here stays pending, if the link knows best.
    std::optional<Time> lifetime = {};
    bool relaysOverheard = false;  ///< Whether a broadcast Interest may go out here again.
    const SlowLink* slow = nullptr;
    bool isOfARelay = false;  ///< Without its default route it is cut off, whatever others it has.
};

/// A link to its forwarder, at the start and after a change.
struct LinkMessage : MessageOf<LinkMessage> {
    explicit LinkMessage(LinkTraits traits) : traits(traits) {}
    std::string label() const override { return "link"; }

    LinkTraits traits;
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
