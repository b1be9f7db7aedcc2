// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <vector>

#include "core/kernel/Moments.h"

namespace loraicn {

/// Counts non-negative values in 128 bins per octave, so a quantile is right within 0.4 %.
/// Its size is bounded: values outside 2^-30 to 2^34 go to the first and last bin.
class Histogram : public Moments {
public:
    struct Bin {
        double lowerEdge;
        std::int64_t count;
    };

    void add(double value);

    /// The nearest-rank quantile; NaN without values.
    double quantile(double fraction) const;

    /// Each bin reaches up to the next one's edge. Empty stretches are merged; the last is empty.
    std::vector<Bin> bins() const;

private:
    struct Filled {
        std::uint64_t bin : 16;
        std::uint64_t count : 48;
    };

    Filled& placeOf(std::size_t bin);

    /// In order. The empty ones are left out, for every node of a city has a histogram, until there
    /// are so many values that finding a bin by its offset is worth their room.
    std::vector<Filled> filled_;
};

}  // namespace loraicn
