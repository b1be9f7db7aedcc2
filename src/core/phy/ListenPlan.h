// SPDX-License-Identifier: MIT
#pragma once

#include "core/kernel/Time.h"
#include "core/phy/Modulation.h"

namespace loraicn {

/// The channel of a radio that is asleep.
inline constexpr Hertz kNoChannel = 0;
/// That of a concentrator, which hears all at once.
inline constexpr Hertz kAnyChannel = -1;

/// A stretch of time that a radio spends on one channel, or asleep.
struct Window {
    Interval time;
    Hertz channel = kNoChannel;

    bool holds = false;  ///< The radio stays on for a frame that starts within it.

    bool catches(Hertz frameChannel, Interval frame) const {
        return (channel == frameChannel || channel == kAnyChannel) &&
               (holds ? time.contains(frame.start) : time.covers(frame));
    }
};

/// Listening in slots that bring at most one frame, at their start. A device may cut them short.
struct SlotUse {
    std::int64_t count = 0;
    Time planned{};
    Time receiving{};
};

/// When a radio listens, as a function of time. Waking up and going to sleep cost no events.
class ListenPlan {
public:
    virtual ~ListenPlan() = default;

    virtual Window windowAt(Time time) const = 0;
    virtual bool catches(Hertz channel, Interval frame) const {
        return windowAt(frame.start).catches(channel, frame);
    }
    /// The time spent listening between the start of the run and `time`.
    virtual Time listeningBefore(Time time) const = 0;
    /// The part of that which is in slots, and their number.
    virtual SlotUse slotsBefore(Time /*time*/) const { return {}; }
    virtual bool isSlotStart(Time /*time*/) const { return false; }
};

}  // namespace loraicn
