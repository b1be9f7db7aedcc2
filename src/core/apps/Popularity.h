// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/kernel/Parameters.h"

namespace loraicn {

/// Chooses the sequence number that a request asks for.
class Popularity {
public:
    explicit Popularity(const Parameters& parameters)
        : law_(parameters.choice<Law>(
              "popularity",
              {{"sequence", Law::Sequence}, {"uniform", Law::Uniform}, {"zipf", Law::Zipf}})),
          size_(parameters.integer("catalogueSize", 1, 10'000'000)) {
        if (law_ != Law::Zipf) return;
        const double alpha = parameters.real("zipfAlpha", 0, 10);
        const double plateau = parameters.real("zipfPlateau", 0, 1e9);
        double sum = 0;
        for (std::uint32_t rank = 1; rank <= size_; ++rank)
            cumulative_.push_back(sum += std::pow(rank + plateau, -alpha));
    }

    std::uint32_t next(std::uint32_t round, Rng& rng) const {
        if (law_ == Law::Sequence) return round;
        if (law_ == Law::Uniform) return rng.below(size_);
        return std::lower_bound(cumulative_.begin(), cumulative_.end(),
                                rng.unit() * cumulative_.back()) -
               cumulative_.begin();
    }

private:
    enum class Law : std::uint8_t { Sequence, Uniform, Zipf };

    Law law_;
    std::uint32_t size_;
    std::vector<double> cumulative_;
};

}  // namespace loraicn
