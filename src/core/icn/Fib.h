// SPDX-License-Identifier: MIT
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/icn/Face.h"
#include "core/icn/NameMap.h"

namespace loraicn {

/// The forwarding information base. A prefix has one route for each origin that announces it.
class Fib {
public:
    struct NextHop {
        Face face;
        double cost;
    };
    struct Route {
        Face face;
        Advert advert;
        /// The other faces that lead to the same origin, the cheapest first.
        std::vector<NextHop> detours = {};
    };

    /// Keeps the route unless its origin has one that is as good. True if it does.
    bool offer(Face face, const Advert& advert);
    /// Keeps an advert that offer() has refused as a detour. True if it is now the cheapest one.
    bool offerDetour(Face face, const Advert& advert);
    /// Null if the origin has no route for exactly this prefix.
    const Route* find(const Name& prefix, std::uint64_t origin) const;
    /// The preferred route for exactly this prefix, or null.
    const Route* best(const Name& prefix) const;
    /// True if there was such a route.
    bool remove(const Name& prefix, std::uint64_t origin);

    /// The best face of the longest matching prefix, among those that `accept` takes.
    template <class Accept>
    std::optional<Face> match(const Name& name, const Accept& accept) const {
        for (const auto& [length, count] : prefixLengths_) {
            if (length > name.wire().size()) continue;
            const Routes* routes = routes_.find(length == 0 ? Name{} : name.cutTo(length));
            if (routes == nullptr) continue;
            for (const Route& route : *routes)
                if (accept(route.face)) return route.face;
        }
        return {};
    }
    /// The best face that does not lead back to `ingress`.
    std::optional<Face> nextHop(const Name& name, Face ingress) const {
        return match(name, [ingress](Face face) { return face != ingress; });
    }

    /// All faces of the longest matching prefix that `accept` takes: routes first, then detours.
    std::vector<NextHop> nextHops(const Name& name, const std::function<bool(Face)>& accept) const;

    bool hasRouteThrough(Port port) const;
    /// In the order of their prefixes.
    void visitRoutes(const std::function<void(const Route&)>& visit) const;
    std::size_t size() const { return routes_.size(); }
    void describe(Fields& fields) const;

private:
    using Routes = pool::Vector<Route>;  ///< The best one first.
    using Length = std::pair<std::size_t, std::size_t>;

    std::vector<Length>::iterator placeOf(std::size_t length);

    NameMap<Routes> routes_;
    /// Each length in bytes that prefixes have, the longest first, and how many have it. Only those
    /// lengths are worth a look-up.
    std::vector<Length> prefixLengths_;
};

}  // namespace loraicn
