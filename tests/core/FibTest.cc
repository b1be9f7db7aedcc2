// SPDX-License-Identifier: MIT
#include <gtest/gtest.h>

#include "core/icn/Fib.h"

namespace loraicn {
namespace {

Face face(Address neighbour) { return {Port{}, neighbour}; }
Name name(const char* uri) { return Name::fromUri(uri); }

TEST(Fib, LongestPrefixWins) {
    Fib fib;
    EXPECT_FALSE(fib.nextHop(name("/a"), face(9)));
    fib.offer(face(2), {name("/a/b")});
    fib.offer(face(0), {Name{}});
    fib.offer(face(1), {name("/a")});
    EXPECT_EQ(fib.nextHop(name("/a/b/c"), face(9)), face(2));
    EXPECT_EQ(fib.nextHop(name("/a/bc"), face(9)), face(1));
    EXPECT_EQ(fib.nextHop(name("/ab"), face(9)), face(0));
}

TEST(Fib, NeverLeadsBack) {
    Fib fib;
    fib.offer(face(1), {name("/a")});
    EXPECT_FALSE(fib.nextHop(name("/a/b"), face(1)));
    fib.offer(face(0), {Name{}});
    EXPECT_EQ(fib.nextHop(name("/a/b"), face(1)), face(0));
}

TEST(Fib, PrefersTheLatestAndThenTheCheapest) {
    Fib fib;
    EXPECT_TRUE(fib.offer(face(1), {.prefix = name("/a"), .cost = 3, .origin = 1}));
    EXPECT_FALSE(fib.offer(face(2), {.prefix = name("/a"), .cost = 3, .origin = 1}));
    EXPECT_TRUE(fib.offer(face(3), {.prefix = name("/a"), .cost = 2, .origin = 1}));
    EXPECT_TRUE(
        fib.offer(face(4), {.prefix = name("/a"), .issued = Time{1}, .cost = 9, .origin = 2}));
    EXPECT_EQ(fib.nextHop(name("/a"), face(9)), face(4));
    EXPECT_TRUE(fib.remove(name("/a"), 2));
    EXPECT_EQ(fib.nextHop(name("/a"), face(9)), face(3));
    EXPECT_TRUE(fib.remove(name("/a"), 1));
    EXPECT_FALSE(fib.remove(name("/a"), 1));
    EXPECT_EQ(fib.size(), 0);
}

}  // namespace
}  // namespace loraicn
