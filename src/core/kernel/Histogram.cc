// SPDX-License-Identifier: MIT
#include "core/kernel/Histogram.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace loraicn {
namespace {

// A double's exponent and its top seven mantissa bits number the bins, with no logarithm.
constexpr int kDroppedBits = 52 - 7;
constexpr double kLowest = 0x1p-30;
constexpr double kHighest = 0x1p34;
constexpr std::uint64_t kFirstBin = std::bit_cast<std::uint64_t>(kLowest) >> kDroppedBits;

std::size_t binOf(double value) {
    return (std::bit_cast<std::uint64_t>(std::clamp(value, kLowest, kHighest)) >> kDroppedBits) -
           kFirstBin;
}

double lowerEdge(std::size_t bin) {
    return bin == 0 ? 0.0 : std::bit_cast<double>((bin + kFirstBin) << kDroppedBits);
}

}  // namespace

Histogram::Filled& Histogram::placeOf(std::size_t bin) {
    auto place = std::ranges::partition_point(filled_, [=](Filled each) { return each.bin < bin; });
    if (place == filled_.end() || place->bin != bin) place = filled_.insert(place, {bin, 0});
    const std::size_t first = filled_.front().bin;
    const std::size_t span = filled_.back().bin - first + 1;
    if (span == filled_.size() || std::cmp_greater(span, 4 * count())) return *place;
    std::vector<Filled> all(span);
    for (std::size_t offset = 0; offset < span; ++offset) all[offset].bin = first + offset;
    for (const Filled each : filled_) all[each.bin - first] = each;
    filled_ = std::move(all);
    return filled_[bin - first];
}

void Histogram::add(double value) {
    if (std::isnan(value)) return;
    const std::size_t bin = binOf(value);
    const std::size_t offset = filled_.empty() ? 0 : bin - filled_.front().bin;
    ++(offset < filled_.size() && filled_[offset].bin == bin ? filled_[offset] : placeOf(bin))
          .count;
    note(value);
}

double Histogram::quantile(double fraction) const {
    const double rank = std::max(1.0, std::ceil(fraction * static_cast<double>(count())));
    std::int64_t seen = 0;
    for (const Filled each : filled_) {
        const std::size_t bin = each.bin;
        seen += static_cast<std::int64_t>(each.count);
        if (static_cast<double>(seen) >= rank)
            return std::clamp((lowerEdge(bin) + lowerEdge(bin + 1)) / 2, min(), max());
    }
    return std::numeric_limits<double>::quiet_NaN();
}

std::vector<Histogram::Bin> Histogram::bins() const {
    std::vector<Bin> bins;
    for (const Filled each : filled_) {
        if (each.count == 0) continue;
        // An empty bin follows each filled one, unless the next filled one begins right there.
        const std::size_t bin = each.bin;
        if (!bins.empty() && bins.back().lowerEdge == lowerEdge(bin)) bins.pop_back();
        bins.push_back({lowerEdge(bin), static_cast<std::int64_t>(each.count)});
        bins.push_back({lowerEdge(bin + 1), 0});
    }
    return bins;
}

}  // namespace loraicn
