// SPDX-License-Identifier: MIT
#include "core/icn/Fib.h"

#include <algorithm>

namespace loraicn {
namespace {

bool isBetter(const Advert& one, const Advert& other) {
    return one.issued != other.issued ? one.issued > other.issued : one.cost < other.cost;
}

auto comesFrom(std::uint64_t origin) {
    return [origin](const Fib::Route& route) { return route.advert.origin == origin; };
}

auto leadsTo(Face face) {
    return [face](const Fib::NextHop& hop) { return hop.face == face; };
}

void insertByCost(std::vector<Fib::NextHop>& hops, Fib::NextHop hop) {
    hops.insert(std::ranges::upper_bound(hops, hop.cost, {}, &Fib::NextHop::cost), hop);
}

}  // namespace

std::vector<Fib::Length>::iterator Fib::placeOf(std::size_t length) {
    const auto place =
        std::ranges::lower_bound(prefixLengths_, length, std::greater{}, &Length::first);
    return place != prefixLengths_.end() && place->first == length
               ? place
               : prefixLengths_.emplace(place, length, 0);
}

bool Fib::offer(Face face, const Advert& advert) {
    Routes& routes = routes_[advert.prefix];
    if (routes.empty()) ++placeOf(advert.prefix.wire().size())->second;
    const auto known = std::find_if(routes.begin(), routes.end(), comesFrom(advert.origin));
    std::vector<NextHop> detours;
    if (known != routes.end()) {
        if (!isBetter(advert, known->advert)) return false;
        // A cheaper way turns the old one into a detour, but a newer advert outdates them all.
        if (advert.issued == known->advert.issued) {
            detours = std::move(known->detours);
            insertByCost(detours, {known->face, known->advert.cost});
            std::erase_if(detours, leadsTo(face));
        }
        routes.erase(known);
    }
    routes.insert(std::find_if(routes.begin(), routes.end(),
                               [&](const Route& route) { return isBetter(advert, route.advert); }),
                  {face, advert, std::move(detours)});
    return true;
}

bool Fib::offerDetour(Face face, const Advert& advert) {
    Routes& routes = *routes_.find(advert.prefix);
    Route& route = *std::ranges::find_if(routes, comesFrom(advert.origin));
    if (route.face == face || route.advert.issued != advert.issued) return false;
    const auto known = std::ranges::find_if(route.detours, leadsTo(face));
    if (known != route.detours.end()) {
        if (known->cost <= advert.cost) return false;
        route.detours.erase(known);
    }
    insertByCost(route.detours, {face, advert.cost});
    return route.detours.front().face == face;
}

const Fib::Route* Fib::find(const Name& prefix, std::uint64_t origin) const {
    const Routes* routes = routes_.find(prefix);
    if (routes == nullptr) return nullptr;
    const auto route = std::ranges::find_if(*routes, comesFrom(origin));
    return route == routes->end() ? nullptr : &*route;
}

const Fib::Route* Fib::best(const Name& prefix) const {
    const Routes* routes = routes_.find(prefix);
    return routes == nullptr ? nullptr : &routes->front();
}

std::vector<Fib::NextHop> Fib::nextHops(const Name& name,
                                        const std::function<bool(Face)>& accept) const {
    std::vector<NextHop> hops;
    const auto add = [&](NextHop hop) {
        if (accept(hop.face) && std::ranges::none_of(hops, leadsTo(hop.face))) hops.push_back(hop);
    };
    for (const auto& [length, count] : prefixLengths_) {
        if (length > name.wire().size()) continue;
        const Routes* routes = routes_.find(name.cutTo(length));
        if (routes == nullptr) continue;
        for (const Route& route : *routes) add({route.face, route.advert.cost});
        for (const Route& route : *routes) std::ranges::for_each(route.detours, add);
        if (!hops.empty()) break;
    }
    return hops;
}

bool Fib::remove(const Name& prefix, std::uint64_t origin) {
    const auto length = prefix.wire().size();
    Routes* routes = routes_.find(prefix);
    if (routes == nullptr || std::erase_if(*routes, comesFrom(origin)) == 0) return false;
    if (routes->empty()) {
        routes_.take(prefix);
        if (const auto place = placeOf(length); --place->second == 0) prefixLengths_.erase(place);
    }
    return true;
}

bool Fib::hasRouteThrough(Port port) const {
    bool found = false;
    routes_.visit([&](const Name& /*prefix*/, const Routes& routes) {
        for (const Route& route : routes) found = found || route.face.port == port;
    });
    return found;
}

void Fib::visitRoutes(const std::function<void(const Route&)>& visit) const {
    std::vector<const Routes*> all;
    routes_.visit([&](const Name& /*prefix*/, const Routes& routes) { all.push_back(&routes); });
    std::ranges::sort(all, {},
                      [](const Routes* routes) { return routes->front().advert.prefix.wire(); });
    for (const Routes* routes : all) std::ranges::for_each(*routes, visit);
}

void Fib::describe(Fields& fields) const {
    visitRoutes([&](const Route& route) {
        fields.add(route.advert.prefix.uri(), route.face, ", cost ", route.advert.cost);
    });
}

}  // namespace loraicn
