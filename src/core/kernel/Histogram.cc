// SPDX-License-Identifier: MIT
#include "core/kernel/Histogram.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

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

void Histogram::add(double value) {
    if (std::isnan(value)) return;
    const std::size_t bin = binOf(value);
    if (bin >= counts_.size()) counts_.resize(bin + 1);
    ++counts_[bin];
    min_ = count_ == 0 ? value : std::min(min_, value);
    max_ = count_ == 0 ? value : std::max(max_, value);
    ++count_;
    sum_ += value;
    sumOfSquares_ += value * value;
}

double Histogram::quantile(double fraction) const {
    const double rank = std::max(1.0, std::ceil(fraction * static_cast<double>(count_)));
    std::int64_t seen = 0;
    for (std::size_t bin = 0; bin < counts_.size(); ++bin) {
        seen += counts_[bin];
        if (static_cast<double>(seen) >= rank)
            return std::clamp((lowerEdge(bin) + lowerEdge(bin + 1)) / 2, min_, max_);
    }
    return std::numeric_limits<double>::quiet_NaN();
}

std::vector<Histogram::Bin> Histogram::bins() const {
    std::vector<Bin> bins;
    for (std::size_t bin = 0; bin <= counts_.size(); ++bin) {
        const std::int64_t count = bin < counts_.size() ? counts_[bin] : 0;
        if (count > 0 || (!bins.empty() && bins.back().count > 0))
            bins.push_back({lowerEdge(bin), count});
    }
    return bins;
}

}  // namespace loraicn
