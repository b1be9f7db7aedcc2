// SPDX-License-Identifier: MIT
// The containers of the hot path, each under random use beside a plain one of the standard library.
#include <gtest/gtest.h>
#include <unistd.h>

#include <charconv>
#include <deque>
#include <filesystem>
#include <fstream>
#include <list>
#include <map>
#include <set>
#include <thread>

#include "core/icn/ContentStore.h"
#include "core/icn/NameMap.h"
#include "core/kernel/Histogram.h"
#include "core/kernel/Queue.h"
#include "core/kernel/Rng.h"
#include "embedded/AlarmQueue.h"
#include "embedded/VectorFile.h"

namespace loraicn {
namespace {

/// Up to five components, so that the names lie on both sides of the 24 bytes that fit in place.
Bytes randomWire(Rng& rng) {
    Bytes wire;
    for (auto count = rng.below(6); count > 0; --count) {
        const char letter = BytesView("\0a \xff", 4)[rng.below(4)];
        tlv::append(wire, rng.below(4) == 0 ? tlv::kKeywordComponent : tlv::kGenericComponent,
                    Bytes(std::size_t{3} * rng.below(4), letter));
    }
    return wire;
}

std::optional<Bytes> restAfterKeyword(BytesView wire, BytesView keyword) {
    for (tlv::Reader reader(wire); !reader.done();)
        if (const auto each = reader.element();
            each.type == tlv::kKeywordComponent && each.value == keyword)
            return Bytes(reader.rest());
    return {};
}

TEST(Containers, ANameBehavesAsItsBytes) {
    Rng rng(1);
    for (int trial = 0; trial < 20'000; ++trial) {
        const Bytes one = randomWire(rng);
        const Bytes other = rng.below(2) == 0 ? one + randomWire(rng) : randomWire(rng);
        const Name name = Name::fromWire(one);
        Name second = name;
        second = Name::fromWire(other);
        ASSERT_EQ(second.wire(), other);
        ASSERT_EQ(name == second, one == other);
        ASSERT_EQ(name < second, one < other);
        ASSERT_EQ(second < name, other < one);
        ASSERT_EQ(name.isPrefixOf(second), other.starts_with(one));
        ASSERT_EQ((name + second).cutTo(one.size()), name);
        ASSERT_EQ(name.withSequence(0x01020304), Name::fromWire(one + "\x3a\x04\x01\x02\x03\x04"));
        const auto rest = name.afterKeyword("aaa");
        ASSERT_EQ(rest ? std::optional(Bytes(rest->wire())) : std::nullopt,
                  restAfterKeyword(one, "aaa"));
        second = name;
        ASSERT_EQ(second.wire(), one);
    }
}

TEST(Containers, ANameMapHoldsWhatAMapHolds) {
    Rng rng(2);
    NameMap<int> ours;
    std::map<Bytes, int> plain;
    for (int step = 1; step <= 20'000; ++step) {
        const Bytes wire = randomWire(rng);
        const Name name = Name::fromWire(wire);
        if (rng.below(3) == 0) {
            ASSERT_EQ(ours.take(name) != nullptr, plain.erase(wire) > 0);
        } else {
            ASSERT_EQ(ours[name] += step, plain[wire] += step);
        }
        if (step % 3000 == 0) {
            ours.eraseIf([](int value) { return value % 2 == 0; });
            std::erase_if(plain, [](const auto& each) { return each.second % 2 == 0; });
        }
        ASSERT_EQ(ours.size(), plain.size());
    }
    std::map<Bytes, int> visited;
    ours.visit([&](const Name& name, int value) { visited.emplace(name.wire(), value); });
    EXPECT_EQ(visited, plain);
}

TEST(Containers, AQueueHoldsWhatADequeHolds) {
    Rng rng(3);
    Queue<int> ours;
    std::deque<int> plain;
    for (int step = 0; step < 5000; ++step) {
        const auto action = rng.below(4);
        if (action == 0) {
            ours.push(step);
            plain.push_back(step);
        } else if (action == 1) {
            const auto place = rng.below(plain.size() + 1);
            ours.insert(ours.begin() + place, int{step});
            plain.insert(plain.begin() + place, step);
        } else if (!plain.empty()) {
            ASSERT_EQ(ours.pop(), plain.front());
            plain.pop_front();
        }
        ASSERT_TRUE(std::ranges::equal(ours, plain));
    }
}

TEST(Containers, AlarmsRingInOrder) {
    Rng rng(4);
    embedded::AlarmQueue ours;
    std::set<std::pair<Time, std::uint64_t>> plain;
    Time now{};
    for (std::uint64_t step = 1; step < 50'000; ++step) {
        // The queue fills and empties by turns.
        if (rng.below(10) < (step / 1000 % 2 == 0 ? 6 : 3)) {
            const Time at = now + Time{rng.below(rng.below(2) == 0 ? 5 : 1000)};
            const std::uint64_t order = step | (std::uint64_t{rng.below(2)} << 63);
            ours.push({at, order});
            plain.emplace(at, order);
        } else if (plain.empty()) {
            ASSERT_EQ(ours.top().at, kNever);
        } else {
            ASSERT_EQ(std::pair(ours.top().at, ours.top().order), *plain.begin());
            now = plain.extract(plain.begin()).value().first;
            ours.pop();
        }
    }
}

/// Gives up the slots in turn.
struct InTurn : Replacement {
    void onInsert(std::size_t /*slot*/) override {}
    void onHit(std::size_t /*slot*/) override {}
    std::size_t victim() override { return evicted++ % 20; }
    std::size_t evicted = 0;
};

TEST(Containers, AContentStoreReturnsTheDataThatItTook) {
    Rng rng(5);
    ContentStore ours(20, std::make_unique<InTurn>());
    std::list<Data> plain;
    for (int step = 0; step < 5000; ++step) {
        Data data{Name::fromUri("/a").withComponent(Bytes(rng.below(40), 'x')),
                  Bytes(rng.below(20), '\0'), rng.below(8) == 0, Bytes(rng.below(8) / 7, '\0')};
        if (!data.content.empty() && rng.below(4) == 0)
            data.content[rng.below(data.content.size())] = 1;
        const auto known = std::ranges::find(plain, data.name, &Data::name);
        const Data* found = ours.find(data.name);
        ASSERT_EQ(found != nullptr, known != plain.end());
        if (found != nullptr) {
            ASSERT_TRUE(*found == *known);
            *known = data;
        } else {
            plain.push_back(data);
            if (plain.size() > 20) plain.pop_front();
        }
        ours.insert(data);
    }
}

TEST(Containers, AHistogramHasTheSameBinsWhetherItIsSparseOrSpread) {
    Rng rng(6);
    Histogram few;
    Histogram many;
    for (int value = 0; value < 50; ++value) {
        const double drawn = rng.exponential(10);
        few.add(drawn);
        for (int copy = 0; copy < 1000; ++copy) many.add(drawn);
    }
    EXPECT_TRUE(std::ranges::equal(few.bins(), many.bins(), [](auto one, auto other) {
        return one.lowerEdge == other.lowerEdge && 1000 * one.count == other.count;
    }));
    EXPECT_EQ(few.quantile(0.5), many.quantile(0.5));
}

TEST(Containers, ABlockOfThePoolMayOutliveItsThread) {
    const Bytes long100(100, 'x');
    Name made;
    std::thread([&] { made = Name().withComponent(long100).withSequence(1); }).join();
    EXPECT_EQ(made.parent().last().value, long100);
}

TEST(VectorFile, WritesValuesAsToCharsDoes) {
    const std::filesystem::path path = testing::TempDir() + text("loraicn-", getpid(), ".vec");
    Rng rng(7);
    embedded::VectorFile file;
    file.open(path);
    std::string expected;
    std::vector<double> values{0, 1, 1e-3, 1e-4, 9.99e-4, 1e4, 1e5, 99999.999999999, 1e15, -2.5};
    for (int count = 0; count < 20'000; ++count) {
        const double drawn = std::pow(10, rng.uniform(-4, 6));
        values.push_back(count % 2 == 0 ? drawn : toSeconds(fromSeconds(drawn)));
    }
    for (const double value : values) {
        file.add(1007, 1'000'020, Time{86'400'000'000'050}, value);
        std::array<char, 32> digits{};
        expected.append("1007\t1000020\t86400.000000050\t")
            .append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr)
            .append("\n");
    }
    file.close();
    std::ostringstream written;
    written << std::ifstream(path).rdbuf();
    std::filesystem::remove(path);
    EXPECT_TRUE(written.str() == expected);
}

}  // namespace
}  // namespace loraicn
