// SPDX-License-Identifier: MIT
#include "embedded/EvenHistogram.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace loraicn::embedded {
namespace {

constexpr double kMaxBins = 64;

double edgeBelow(double value, double width) { return std::floor(value / width) * width; }

}  // namespace

EvenHistogram::Counts EvenHistogram::merged(const Counts& counts, double width) {
    Counts result;
    for (const auto& [edge, count] : counts) result[edgeBelow(edge, width)] += count;
    return result;
}

void EvenHistogram::add(double value) {
    note(value);
    if (std::isinf(value)) {
        ++(value < 0 ? below_ : above_);
        return;
    }
    areWhole_ = areWhole_ && value == std::floor(value);
    const double low = counts_.empty() ? value : std::min(value, counts_.begin()->first);
    const double high = counts_.empty() ? value : std::max(value, counts_.rbegin()->first);
    double width = width_;
    // The first condition keeps the edges apart where a double has few digits after the point.
    while (std::fabs(value) > width * 0x1p40 ||
           std::floor(high / width) - std::floor(low / width) >= kMaxBins)
        width *= 2;
    if (std::exchange(width_, width) != width) counts_ = merged(counts_, width);
    ++counts_[edgeBelow(value, width_)];
}

std::vector<std::pair<double, std::int64_t>> EvenHistogram::bins() const {
    const double width = areWhole_ ? std::max(width_, 1.0) : width_;
    Counts counts = merged(counts_, width);
    const double first = counts.empty() ? 0 : counts.begin()->first;
    const double end = counts.empty() ? width : counts.rbegin()->first + width;
    std::vector<std::pair<double, std::int64_t>> result{
        {-std::numeric_limits<double>::infinity(), below_}};
    for (int bin = 0; first + (bin * width) < end; ++bin)
        result.emplace_back(first + (bin * width), counts[first + (bin * width)]);
    result.emplace_back(end, above_);
    return result;
}

}  // namespace loraicn::embedded
