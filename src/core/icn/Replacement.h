// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>
#include <memory>

#include "core/kernel/Parameters.h"

namespace loraicn {

/// Chooses what a full content store gives up. It knows entries by their slot, numbered from 0.
class Replacement {
public:
    virtual ~Replacement() = default;

    /// `slot` is either the next unused one or the last victim.
    virtual void onInsert(std::size_t slot) = 0;
    virtual void onHit(std::size_t slot) = 0;
    virtual std::size_t victim() = 0;
};

/// The policy that the `replacement` parameter names.
std::unique_ptr<Replacement> makeReplacement(const Parameters& parameters, Rng& rng);

}  // namespace loraicn
