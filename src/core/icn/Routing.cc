// SPDX-License-Identifier: MIT
#include "core/icn/Routing.h"

#include "core/icn/Conventions.h"

namespace loraicn {
namespace {

std::uint64_t idOf(std::string_view words) { return Rng::forModule(0, words).state(); }

}  // namespace

Routing::Link& Routing::learn(Face face) {
    const auto index = static_cast<std::size_t>(face.port);
    if (index >= links_.size()) links_.resize(index + 1);
    links_[index].isKnown = true;
    links_[index].hasNeighbours |= face.neighbour != kNoAddress;
    return links_[index];
}

Routing::Routing(Host& host) : host_(host), id_(idOf(host.path())) {}

void Routing::onLink(Port port, const LinkTraits& traits) {
    learn({port, traits.kind == LinkTraits::Kind::Radio ? kBroadcast : kNoAddress}).traits = traits;
    if (traits.kind == LinkTraits::Kind::Radio) radio_ = port;
    if (traits.kind != LinkTraits::Kind::Wire) return;
    wires_.push_back(port);
    fib_.visitRoutes([&](const Fib::Route& route) {
        if (route.advert.announced) host_.send(port, std::make_unique<RouteMessage>(route.advert));
    });
}

void Routing::onAdvert(Port port, Advert advert) {
    const Face face{port, std::exchange(advert.neighbour, kNoAddress)};
    Link& known = learn(face);
    if (link(port).kind != LinkTraits::Kind::Wire) {
        advert.origin = id_ + (static_cast<std::uint64_t>(port) << 16) + face.neighbour;
        advert.serial = ++serial_;
    }
    if (!isCurrent(advert)) return;
    known.takesPush |= std::exchange(advert.takesPush, false);
    known.takesBroadcast |= std::exchange(advert.takesBroadcast, false);
    const bool isNews =
        advert.withdrawn ? fib_.remove(advert.prefix, advert.origin) : fib_.offer(face, advert);
    if (!advert.announced) return;
    if (port == radio_ && face.neighbour != kNoAddress && !advert.prefix.isRoot())
        lastPrefixes_[face.neighbour] = advert.prefix;
    for (const Port wire : wires_)
        if (isNews && wire != port) host_.send(wire, std::make_unique<RouteMessage>(advert));
    if (advert.withdrawn || link(port).kind != LinkTraits::Kind::Wire) return;
    // An advert that has come round to the forwarder where it started shows no way to anywhere.
    const Fib::Route& route = *fib_.find(advert.prefix, advert.origin);
    if (link(route.face.port).kind != LinkTraits::Kind::Wire) return;
    if (isNews ? !route.detours.empty() : fib_.offerDetour(face, advert)) announceDetour(route);
}

// Where wires form a ring, an advert and its withdrawal would otherwise chase each other for ever.
bool Routing::isCurrent(const Advert& advert) {
    if (wires_.size() < 2 || !advert.announced) return true;
    std::uint64_t& latest = latestSerials_[{advert.origin, advert.prefix}];
    latest = std::max(latest, advert.serial);
    return latest == advert.serial;
}

bool Routing::hasMoved(Address neighbour) const {
    const auto prefix = lastPrefixes_.find(neighbour);
    const Fib::Route* route = prefix == lastPrefixes_.end() ? nullptr : fib_.best(prefix->second);
    return route != nullptr && link(route->face.port).kind == LinkTraits::Kind::Wire;
}

// The neighbour on the shortest path is the only one that has not been told of that path, since it
// would lead straight back. What it can use is the cheapest other way from here.
void Routing::announceDetour(const Fib::Route& route) {
    Advert advert = route.advert;
    advert.cost = route.detours.front().cost;
    host_.send(route.face.port, std::make_unique<RouteMessage>(std::move(advert)));
}

void Routing::addReversePath(const Name& interest, Name name, Face face) {
    learn(face);
    reversePaths_ += fib_.offer(face, {.prefix = std::move(name),
                                       .announced = false,
                                       .issued = host_.now(),
                                       .origin = idOf(interest.wire())});
}

void Routing::closeReversePath(const Name& interest) {
    if (reversePaths_ == 0) return;
    if (const auto name = interest.afterKeyword(kReflexiveKeyword))
        reversePaths_ -= fib_.remove(*name, idOf(interest.wire()));
}

}  // namespace loraicn
