// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "core/kernel/Moments.h"

namespace loraicn::embedded {

/// For the recorders `histogram` and `stats`: counts values of any sign in bins of one width. That
/// is the least power of two with which 64 bins hold them all, and at least 1 for whole numbers.
class EvenHistogram : public Moments {
public:
    void add(double value);

    /// The lower edge and count of each bin. The first, from -inf, and the last, up to inf, hold
    /// only infinite values.
    std::vector<std::pair<double, std::int64_t>> bins() const;

private:
    using Counts = std::map<double, std::int64_t>;  ///< By the lower edge.
    static Counts merged(const Counts& counts, double width);

    Counts counts_;
    double width_ = 0x1p-40;
    bool areWhole_ = true;
    std::int64_t below_ = 0;
    std::int64_t above_ = 0;
};

}  // namespace loraicn::embedded
