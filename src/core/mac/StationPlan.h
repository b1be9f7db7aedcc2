// SPDX-License-Identifier: MIT
#pragma once

#include <utility>
#include <vector>

#include "core/mac/Cell.h"
#include "core/mac/Clock.h"
#include "core/phy/ListenPlan.h"

namespace loraicn {

/// When one DSME station listens. It sleeps in between.
class StationPlan final : public ListenPlan {
public:
    static constexpr int kNoBeacon = -1;
    static constexpr int kEveryBeacon = -2;

    /// What the receiver is switched on for.
    struct ReceiverUse {
        int beaconSlot = kNoBeacon;
        bool cap = false;
        std::vector<Cell> receiveCells = {};
        std::vector<DataRate> cellRates =
            {};  ///< Of the first of those; others have the radio's own.
        DataRate commonRate = {};
    };

    StationPlan(const Superframes& superframes, const ChannelPlan& channels,
                const ReceiverUse& use);

    Window windowAt(Time time) const override { return keptWindowAt(time); }
    bool catches(Hertz channel, Interval frame, const FrameRate& rate) const override;
    Time listeningBefore(Time time) const override;
    Time listeningIn(Interval span) const override;
    bool mayHold() const override { return false; }
    SlotUse slotsBefore(Time time) const override;
    bool isSlotStart(Time time) const override {
        const Interval window = keptWindowAt(time).time;
        return time == window.start && window.length() == slot_;
    }

private:
    /// A slot of the multi-superframe, with a channel and a rate for each demodulator in use.
    struct Slot {
        int position;
        std::vector<std::pair<int, DataRate>> cells;
    };

    /// Each frame brings several questions about one window.
    const Window& keptWindowAt(Time time) const {
        if (!latest_.time.contains(time)) latest_ = findWindowAt(time);
        return latest_;
    }
    Window findWindowAt(Time time) const;
    std::vector<Slot>::const_iterator slotFrom(std::int64_t slotIndex) const;
    const Slot* slotAt(std::int64_t slotIndex) const;
    bool isAt(std::vector<Slot>::const_iterator slot, std::int64_t slotIndex) const;
    bool listensToBeacon(std::int64_t slotIndex) const;

    mutable Window latest_;
    Time slot_;
    Superframes superframes_;
    int beaconSlot_;
    bool cap_;
    DataRate commonRate_;
    std::vector<Slot> slots_;  ///< Ascending.
    ChannelPlan channels_;
};

/// A StationPlan by a clock that is not the true one.
class ClockedPlan final : public ListenPlan {
public:
    ClockedPlan(StationPlan plan, const Clock& clock, Time slot, Time guard)
        : plan_(std::move(plan)), clock_(clock), slot_(slot), guard_(guard) {}

    Window windowAt(Time time) const override;
    bool catches(Hertz channel, Interval frame, const FrameRate& rate) const override {
        return plan_.catches(channel, {clock_.readingAt(frame.start), clock_.readingAt(frame.end)},
                             rate);
    }
    Time listeningBefore(Time time) const override {
        return plan_.listeningBefore(clock_.readingAt(time));
    }
    bool keepsTrueTime() const override { return false; }
    SlotUse slotsBefore(Time time) const override;
    /// A frame that it has caught in a slot is the one for which it was awake.
    bool isSlotStart(Time time) const override;

private:
    StationPlan plan_;
    Clock clock_;
    Time slot_;
    Time guard_;
};

}  // namespace loraicn
