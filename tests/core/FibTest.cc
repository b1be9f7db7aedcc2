// SPDX-License-Identifier: MIT
#include <gtest/gtest.h>

#include "core/icn/Fib.h"

namespace loraicn {
namespace {

Face face(Address neighbour) { return {Port{}, neighbour}; }

TEST(Fib, LongestPrefixWins) {
    Fib fib;
    EXPECT_FALSE(fib.nextHop(Name::fromUri("/a"), face(9)));
    fib.add(Name::fromUri("/a/b"), face(2));
    fib.add(Name{}, face(0));
    fib.add(Name::fromUri("/a"), face(1));
    EXPECT_EQ(fib.nextHop(Name::fromUri("/a/b/c"), face(9)), face(2));
    EXPECT_EQ(fib.nextHop(Name::fromUri("/a/bc"), face(9)), face(1));
    EXPECT_EQ(fib.nextHop(Name::fromUri("/ab"), face(9)), face(0));
}

TEST(Fib, NeverLeadsBack) {
    Fib fib;
    fib.add(Name::fromUri("/a"), face(1));
    EXPECT_FALSE(fib.nextHop(Name::fromUri("/a/b"), face(1)));
    fib.add(Name{}, face(0));
    EXPECT_EQ(fib.nextHop(Name::fromUri("/a/b"), face(1)), face(0));
}

}  // namespace
}  // namespace loraicn
