// SPDX-License-Identifier: MIT
#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <stdexcept>

namespace loraicn {

/// A span of time, or an instant counted from the start of the run.
using Time = std::chrono::nanoseconds;

/// The deadline of what does not expire.
inline constexpr Time kNever = Time::max();

/// The last instant of any run (146 years), low enough that two times can always be added.
inline constexpr Time kEndOfTime = Time::max() / 2;

[[noreturn, gnu::cold, gnu::noinline]] inline void refuseOverflow() {
    throw std::overflow_error("time overflow: the clock ends after 146 years");
}

/// The one rule for rounding: to the nearest tick, halves away from zero.
inline Time fromSeconds(double seconds, Time tick = Time{1}) {
    if (std::isinf(seconds) && seconds > 0) return kNever;
    const double nanoseconds = seconds * 1e9;
    if (std::isnan(seconds) || std::abs(nanoseconds) >= static_cast<double>(kEndOfTime.count()))
        refuseOverflow();
    return tick * std::llround(nanoseconds / static_cast<double>(tick.count()));
}

inline double toSeconds(Time time) { return static_cast<double>(time.count()) / 1e9; }

/// Rounds down to a whole number of ticks.
inline Time inTicks(Time time, Time tick) { return time == kNever ? time : time / tick * tick; }

/// `start + span`, where the span may be kNever.
inline Time after(Time start, Time span) { return span == kNever ? kNever : start + span; }

/// From `start` up to, but not including, `end`.
struct Interval {
    Time start{};
    Time end{};

    bool overlaps(Interval other) const { return start < other.end && other.start < end; }
    bool covers(Interval other) const { return start <= other.start && other.end <= end; }
    bool contains(Time time) const { return start <= time && time < end; }
    Time length() const { return end - start; }
};

}  // namespace loraicn
