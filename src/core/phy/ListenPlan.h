// SPDX-License-Identifier: MIT
#pragma once

#include "core/kernel/Time.h"
#include "core/phy/Modulation.h"

namespace loraicn {

/// The channel of a radio that is asleep.
inline constexpr Hertz kNoChannel = 0;
/// That of a concentrator, which hears all at once.
inline constexpr Hertz kAnyChannel = -1;

/// A frame's modulation as one receiver meets it. The default is that receiver's own.
struct FrameRate {
    int spreadingFactor = 0;
    Hertz bandwidth = 0;
    bool inverted = false;
    bool hasOwnFactor = true;
    bool hasOwnBandwidth = true;

    static FrameRate of(const Modulation& frame, const Modulation& own) {
        return {frame.spreadingFactor, frame.bandwidth, frame.inverted,
                frame.spreadingFactor == own.spreadingFactor, frame.bandwidth == own.bandwidth};
    }
    bool isHeardAt(DataRate tuned) const {
        return (tuned.spreadingFactor == 0 ? hasOwnFactor
                                           : tuned.spreadingFactor == spreadingFactor ||
                                                 tuned.spreadingFactor == DataRate::kAnyFactor) &&
               (tuned.bandwidth == 0 ? hasOwnBandwidth : tuned.bandwidth == bandwidth) &&
               tuned.inverted == inverted;
    }
};

/// A stretch of time that a radio spends on one channel, or asleep.
struct Window {
    Interval time;
    Hertz channel = kNoChannel;

    bool holds = false;  ///< The radio stays on for a frame that starts within it.
    DataRate rate = {};

    bool catches(Hertz frameChannel, Interval frame, const FrameRate& frameRate = {}) const {
        return frame.start <= time.end && (channel == frameChannel || channel == kAnyChannel) &&
               (holds ? time.contains(frame.start) : time.covers(frame)) &&
               frameRate.isHeardAt(rate);
    }
};

/// Listening in slots that bring at most one frame, at their start. A device may cut them short.
struct SlotUse {
    std::int64_t count = 0;
    Time planned{};
    Time receiving{};
    Time guards{};  ///< By how much the receiver has opened before frames were due, in all.
};

/// When a radio listens, as a function of time. Waking up and going to sleep cost no events.
class ListenPlan {
public:
    virtual ~ListenPlan() = default;

    virtual Window windowAt(Time time) const = 0;
    virtual bool catches(Hertz channel, Interval frame, const FrameRate& rate) const {
        return windowAt(frame.start).catches(channel, frame, rate);
    }
    /// The time spent listening between the start of the run and `time`.
    virtual Time listeningBefore(Time time) const = 0;
    /// The difference of two such values.
    virtual Time listeningIn(Interval span) const {
        return listeningBefore(span.end) - listeningBefore(span.start);
    }
    /// False if it counts by a clock of its own, so that a span may seem to hold more than it does.
    virtual bool keepsTrueTime() const { return true; }
    /// The part of listeningBefore() that is in slots, and their number.
    virtual SlotUse slotsBefore(Time /*time*/) const { return {}; }
    virtual bool isSlotStart(Time /*time*/) const { return false; }
    /// False if none of its windows `holds`.
    virtual bool mayHold() const { return true; }
};

}  // namespace loraicn
