// SPDX-License-Identifier: MIT
#include <gtest/gtest.h>

#include <algorithm>

#include "core/kernel/Histogram.h"
#include "core/kernel/Rng.h"
#include "core/kernel/Time.h"

namespace loraicn {
namespace {

using namespace std::chrono_literals;

TEST(Time, RoundsToTheNearestTick) {
    EXPECT_EQ(fromSeconds(125.83), 125'830ms);
    EXPECT_EQ(fromSeconds(1.6e-6, 1us), 2us);
    EXPECT_EQ(fromSeconds(INFINITY), kNever);
    EXPECT_THROW(fromSeconds(1e10), std::overflow_error);
}

TEST(Time, IntervalsThatTouchDoNotOverlap) {
    EXPECT_FALSE((Interval{1s, 2s}.overlaps({2s, 3s})));
    EXPECT_TRUE((Interval{1s, 2s + 1ns}.overlaps({2s, 3s})));
}

TEST(Rng, IsSplitMix64) {
    // The first outputs of Vigna's splitmix64.c from the state 0.
    Rng rng(0);
    EXPECT_EQ(rng.next(), 0xe220a8397b1dcdafU);
    EXPECT_EQ(rng.next(), 0x6e789e6aa1b965f4U);
}

TEST(Rng, StreamDependsOnSeedSetAndPath) {
    const auto first = [](std::uint64_t seedSet, const char* path) {
        return Rng::forModule(seedSet, path).next();
    };
    EXPECT_EQ(first(1, "Star.node[1].mac"), first(1, "Star.node[1].mac"));
    EXPECT_NE(first(1, "Star.node[1].mac"), first(2, "Star.node[1].mac"));
    EXPECT_NE(first(1, "Star.node[12].mac"), first(1, "Star.node[21].mac"));
}

TEST(Rng, NormalHasItsMoments) {
    Rng rng(1);
    constexpr int kDraws = 200'000;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < kDraws; ++i) {
        const double value = rng.normal(3, 2);
        sum += value;
        squares += (value - 3) * (value - 3);
    }
    EXPECT_NEAR(sum / kDraws, 3, 0.02);
    EXPECT_NEAR(squares / kDraws, 4, 0.05);
}

TEST(Histogram, QuantilesAreWithinHalfAPercentOfTheSortedValues) {
    Rng rng(2);
    Histogram histogram;
    std::vector<double> values(10'000);
    for (double& value : values) histogram.add(value = std::exp(rng.normal(0, 4)));
    std::sort(values.begin(), values.end());
    for (const int percent : {1, 50, 95, 100})
        EXPECT_NEAR(histogram.quantile(percent / 100.0) / values[(100 * percent) - 1], 1, 0.005);
}

TEST(Histogram, HoldsZeroAndHugeValuesInFewBins) {
    Histogram histogram;
    EXPECT_TRUE(std::isnan(histogram.quantile(0.5)));
    histogram.add(0);
    histogram.add(1e300);
    ASSERT_EQ(histogram.bins().size(), 4U);
    EXPECT_EQ(histogram.bins().front().lowerEdge, 0);
    EXPECT_EQ(histogram.bins().back().count, 0);
}

}  // namespace
}  // namespace loraicn
