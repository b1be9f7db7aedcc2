// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "core/kernel/Time.h"

namespace loraicn::embedded {

struct TimerState {
    static constexpr std::uint64_t kCancelled = 0;

    std::uint64_t order = kCancelled;  ///< Of its one valid alarm; the others are skipped.
    std::uint64_t priority;            ///< As the top bit of an order.
    std::function<void()> fire;
};

struct Alarm {
    Time at = kNever;
    std::uint64_t order = UINT64_MAX;  ///< The priority in the top bit, then the insertion count.
    const TimerState* timer = nullptr;

    bool operator>(const Alarm& other) const {
#ifdef __SIZEOF_INT128__
        // As one number, which takes no branch to compare.
        const auto turnOf = [](const Alarm& alarm) {
            return (static_cast<__uint128_t>(alarm.at.count()) << 64) | alarm.order;
        };
        return turnOf(*this) > turnOf(other);
#else
        return at != other.at ? at > other.at : order > other.order;
#endif
    }
};

/// A priority queue. Most alarms, such as the end of a frame, ring before nearly all that are
/// waiting; a short sorted list in front of the heap spares them the way up and down.
class AlarmQueue {
public:
    AlarmQueue() { later_.emplace(); }
    AlarmQueue(const AlarmQueue&) = delete;
    AlarmQueue& operator=(const AlarmQueue&) = delete;

    /// If there is none, one at kNever.
    const Alarm& top() const { return *next_; }

    void push(const Alarm& alarm) {
        if (alarm > later_.top()) return pushLater(alarm.at, alarm.order, alarm.timer);
        Alarm* place = ++next_;
        for (; alarm > place[-1]; --place) *place = place[-1];
        *place = alarm;
        if (next_ == &soonest_.back()) [[unlikely]]
            overflow();
    }

    void pop() {
        if (--next_ == soonest_.data() && later_.top().at != kNever) refill();
    }

private:
    [[gnu::noinline]] void pushLater(Time at, std::uint64_t order, const TimerState* timer) {
        later_.push({at, order, timer});
    }
    [[gnu::noinline]] void refill() {
        *++next_ = later_.top();
        later_.pop();
    }
    [[gnu::noinline]] void overflow() {
        later_.push(soonest_[1]);
        std::shift_left(soonest_.begin() + 1, soonest_.end(), 1);
        --next_;
    }

    // Both begin with an alarm at kNever, which stays, so that neither is ever empty.
    std::array<Alarm, 24> soonest_;  ///< The latest first, and all before those in `later_`.
    Alarm* next_ = soonest_.data();
    std::priority_queue<Alarm, std::vector<Alarm>, std::greater<>> later_;
};

}  // namespace loraicn::embedded
