// SPDX-License-Identifier: MIT
#include "core/icn/Fib.h"

#include <algorithm>

namespace loraicn {

void Fib::add(const Name& prefix, Face face) {
    std::vector<Face>& faces = routes_[Bytes(prefix.wire())];
    if (std::find(faces.begin(), faces.end(), face) == faces.end()) faces.push_back(face);

    const std::size_t length = prefix.wire().size();
    const auto place =
        std::lower_bound(prefixLengths_.begin(), prefixLengths_.end(), length, std::greater{});
    if (place == prefixLengths_.end() || *place != length) prefixLengths_.insert(place, length);
}

std::optional<Face> Fib::nextHop(const Name& name, Face ingress) const {
    for (const std::size_t length : prefixLengths_) {
        if (length > name.wire().size()) continue;
        const auto route = routes_.find(name.wire().substr(0, length));
        if (route == routes_.end()) continue;
        for (const Face face : route->second)
            if (face != ingress) return face;
    }
    return {};
}

void Fib::describe(Fields& fields) const {
    for (const auto& [prefix, faces] : routes_)
        for (const Face face : faces) fields.add(Name::fromWire(prefix).uri(), face);
}

}  // namespace loraicn
