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

}  // namespace

bool Fib::offer(Face face, const Advert& advert) {
    std::vector<Route>& routes = routes_[Bytes(advert.prefix.wire())];
    if (routes.empty()) ++prefixLengths_[advert.prefix.wire().size()];
    const auto known = std::find_if(routes.begin(), routes.end(), comesFrom(advert.origin));
    if (known != routes.end()) {
        if (!isBetter(advert, known->advert)) return false;
        routes.erase(known);
    }
    routes.insert(std::find_if(routes.begin(), routes.end(),
                               [&](const Route& route) { return isBetter(advert, route.advert); }),
                  {face, advert});
    return true;
}

bool Fib::remove(const Name& prefix, std::uint64_t origin) {
    const auto found = routes_.find(prefix.wire());
    if (found == routes_.end() || std::erase_if(found->second, comesFrom(origin)) == 0)
        return false;
    if (found->second.empty()) {
        routes_.erase(found);
        if (--prefixLengths_[prefix.wire().size()] == 0) prefixLengths_.erase(prefix.wire().size());
    }
    return true;
}

void Fib::visitRoutes(const std::function<void(const Route&)>& visit) const {
    for (const auto& [prefix, routes] : routes_)
        for (const Route& route : routes) visit(route);
}

void Fib::describe(Fields& fields) const {
    visitRoutes([&](const Route& route) {
        fields.add(route.advert.prefix.uri(), route.face, ", cost ", route.advert.cost);
    });
}

}  // namespace loraicn
