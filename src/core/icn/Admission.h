// SPDX-License-Identifier: MIT
#pragma once

#include "core/kernel/Parameters.h"

namespace loraicn {

/// Decides which passing Data a content store takes.
class Admission {
public:
    explicit Admission(const Parameters& parameters)
        : policy_(parameters.choice<Policy>("admission", {{"lce", Policy::Everywhere},
                                                          {"lcd", Policy::Down},
                                                          {"probabilistic", Policy::ByChance}})),
          probability_(parameters.real("admissionProbability", 0, 1)) {}

    /// `hops` counts the links since the producer or cache that sent the Data.
    bool admits(int hops, Rng& rng) const {
        if (policy_ == Policy::Down) return hops == 1;
        return policy_ == Policy::Everywhere || rng.unit() < probability_;
    }

private:
    enum class Policy : std::uint8_t { Everywhere, Down, ByChance };

    Policy policy_;
    double probability_;
};

}  // namespace loraicn
