// SPDX-License-Identifier: MIT
#include <gtest/gtest.h>

#include <set>

#include "embedded/Simulation.h"

namespace loraicn::embedded {
namespace {

using namespace std::chrono_literals;

struct Note : MessageOf<Note> {
    explicit Note(char mark) : mark(mark) {}
    char mark;
};

struct Diary : Component {
    using Component::Component;
    void receive(Port /*port*/, MessagePtr message) override { marks += message->as<Note>()->mark; }
    std::string marks;
};

struct EventLoopTest : testing::Test {
    TimerId timer(char mark, Time at, Priority priority = Priority::Normal) {
        const TimerId id = loop.addTimer(priority, [this, mark] { diary.marks += mark; });
        loop.schedule(id, at);
        return id;
    }

    Simulation simulation{{}};
    EventLoop& loop = simulation.loop();
    Diary diary{simulation.addModule(
        nullptr, "diary", std::make_shared<Definition>(Definition({}, {}, {})), {}, Rng(0))};
};

TEST_F(EventLoopTest, OrdersByTimePriorityAndInsertion) {
    timer('f', 1s);
    timer('e', 0s, Priority::Last);
    timer('a', 0s);
    loop.post(diary, Port{}, std::make_unique<Note>('b'));
    timer('c', 0s);
    loop.post(diary, Port{}, std::make_unique<Note>('d'));
    EXPECT_FALSE(loop.advance(kNever, 100));
    EXPECT_EQ(diary.marks, "abcdef");
}

TEST_F(EventLoopTest, ATimerFiresOnlyAtItsLastTime) {
    loop.cancel(timer('x', 1s));
    loop.schedule(timer('b', 1s), 3s);
    timer('a', 2s);
    loop.advance(kNever, 100);
    EXPECT_EQ(diary.marks, "ab");
    EXPECT_EQ(loop.eventCount(), 2U);
}

TEST_F(EventLoopTest, ManyTimersOverHoursFireInOrder) {
    constexpr int kTimers = 5000;
    constexpr std::size_t kFirings = 30'000;
    Rng rng(1);
    std::vector<TimerId> ids;
    std::set<std::tuple<Time, int, int>> due;  // With the number of its setting, and its timer.
    int settings = 0;
    const auto set = [&](int timer) {
        const double seconds = std::floor(std::pow(10, rng.uniform(-1, 4)));
        due.emplace(loop.now() + fromSeconds(seconds), ++settings, timer);
        loop.schedule(ids[timer], loop.now() + fromSeconds(seconds));
    };
    for (int timer = 0; timer < kTimers; ++timer) {
        ids.push_back(loop.addTimer(Priority::Normal, [&, timer] {
            const auto [at, setting, expected] = due.extract(due.begin()).value();
            ASSERT_EQ(std::pair(loop.now(), timer), std::pair(at, expected));
            if (std::cmp_less(settings, kFirings)) set(timer);
        }));
        set(timer);
    }
    loop.advance(kNever, UINT64_MAX);
    EXPECT_EQ(loop.eventCount(), kFirings);
}

TEST_F(EventLoopTest, RunsUpToAndIncludingTheLimit) {
    timer('a', 5s);
    timer('b', 5s + 1ns);
    loop.advance(5s, 100);
    EXPECT_EQ(diary.marks, "a");
    EXPECT_THROW(timer('c', 4s), std::logic_error);
}

}  // namespace
}  // namespace loraicn::embedded
