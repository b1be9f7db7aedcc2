// SPDX-License-Identifier: MIT
#pragma once

#include <vector>

#include "core/icn/Conventions.h"
#include "core/icn/Fib.h"

namespace loraicn {

/// Keeps a forwarder's FIB, and what it knows of its links.
///
/// Announcements flood the wires in no time and at no cost. A forwarder passes one on only if it
/// improves on what its origin offered before, which leaves shortest paths (Bellman-Ford). Where
/// the wires form a ring, the longer ways are kept as detours, for strategies that want them.
class Routing {
public:
    explicit Routing(Host& host);

    void onLink(Port port, const LinkTraits& traits);
    void onAdvert(Port port, Advert advert);

    /// If the Interest is a reflexive trigger, routes the name in it back to `face`.
    void openReversePath(const Name& interest, Face face) {
        if (auto name = interest.afterKeyword(kReflexiveKeyword); name && !name->isRoot())
            addReversePath(interest, std::move(*name), face);
    }
    void closeReversePath(const Name& interest);

    const LinkTraits& link(Port port) const {
        static constexpr LinkTraits kApplication;
        const auto index = static_cast<std::size_t>(port);
        return index < links_.size() ? links_[index].traits : kApplication;
    }
    /// Whether a link or a route has made the face known. Only a radio has neighbours.
    bool isKnown(Face face) const {
        const auto index = static_cast<std::size_t>(face.port);
        return index < links_.size() && links_[index].isKnown &&
               (face.neighbour == kNoAddress || links_[index].hasNeighbours);
    }
    /// Whether the prefix that a neighbour had here has since been announced by another gateway.
    bool hasMoved(Address neighbour) const;
    /// For a port that a route leads to.
    bool takesPush(Port port) const { return links_[static_cast<std::size_t>(port)].takesPush; }
    bool takesBroadcast(Port port) const {
        return links_[static_cast<std::size_t>(port)].takesBroadcast;
    }
    bool hasWires() const { return !wires_.empty(); }
    std::optional<Port> radio() const { return radio_; }
    const Fib& fib() const { return fib_; }
    std::size_t reversePaths() const { return reversePaths_; }

private:
    struct Link {
        LinkTraits traits;
        bool isKnown = false;
        bool hasNeighbours = false;
        bool takesPush = false;
        bool takesBroadcast = false;
    };

    Link& learn(Face face);
    /// Notes the advert. False if a later one of its origin and prefix has been here.
    bool isCurrent(const Advert& advert);
    void addReversePath(const Name& interest, Name name, Face face);
    void announceDetour(const Fib::Route& route);

    Host& host_;
    const std::uint64_t id_;  ///< From its path.
    Fib fib_;
    std::vector<Link> links_;  ///< By port.
    std::vector<Port> wires_;
    std::map<Address, Name> lastPrefixes_;  ///< By neighbour, also once they are withdrawn.
    std::optional<Port> radio_;
    std::size_t reversePaths_ = 0;
    std::uint64_t serial_ = 0;
    /// By origin and prefix, also once they are withdrawn.
    std::map<std::pair<std::uint64_t, Name>, std::uint64_t> latestSerials_;
};

}  // namespace loraicn
