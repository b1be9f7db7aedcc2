// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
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
/// waiting; a short sorted list in front of the heap spares them the way up and down. In a
/// large network, distant alarms wait unsorted behind the heap, so that it stays in the cache.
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
    static constexpr std::size_t kLargeHeap = 1024;
    /// An epoch lasts about four seconds.
    static std::int64_t epochOf(Time time) { return time.count() >> 32; }

    [[gnu::noinline]] void pushLater(Time at, std::uint64_t order, const TimerState* timer) {
        if (later_.size() >= kLargeHeap && epochOf(at) > epochOf(later_.top().at)) [[unlikely]]
            distant_[epochOf(at)].push_back({at, order, timer});
        else
            later_.push({at, order, timer});
    }
    [[gnu::noinline]] void refill() {
        *++next_ = later_.top();
        later_.pop();
        if (distant_.empty()) return;
        if (const auto first = distant_.begin(); first->first <= epochOf(later_.top().at)) {
            for (const Alarm& alarm : first->second) later_.push(alarm);
            distant_.erase(first);
        }
        __builtin_prefetch(later_.top().timer);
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
    /// By their epochs, which all follow that of the first in `later_`.
    std::map<std::int64_t, std::vector<Alarm>> distant_;
};

}  // namespace loraicn::embedded
