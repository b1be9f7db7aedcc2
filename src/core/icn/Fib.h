// SPDX-License-Identifier: MIT
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "core/icn/Face.h"

namespace loraicn {

/// The forwarding information base.
class Fib {
public:
    void add(const Name& prefix, Face face);

    /// The first face of the longest matching prefix that does not lead back to `ingress`.
    std::optional<Face> nextHop(const Name& name, Face ingress) const;

    std::size_t size() const { return routes_.size(); }
    void describe(Fields& fields) const;

private:
    std::map<Bytes, std::vector<Face>, std::less<>> routes_;
    std::vector<std::size_t>
        prefixLengths_;  ///< In bytes, descending: the only ones worth a look-up.
};

}  // namespace loraicn
