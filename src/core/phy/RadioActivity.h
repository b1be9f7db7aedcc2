// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/phy/ListenPlan.h"

namespace loraicn {

enum class RadioState : std::uint8_t { Sleep, Listen, Cad, Transmit };

inline std::string_view nameOf(RadioState state) {
    constexpr std::array<std::string_view, 4> kNames{"sleep", "listen", "CAD", "transmit"};
    return kNames.at(static_cast<std::size_t>(state));
}

/// What a half-duplex radio does when, and how long it has spent in each state.
/// Transmitting overrides CAD, CAD overrides a one-off window, and that overrides the plan.
class RadioActivity {
public:
    struct Span {
        RadioState state;
        Hertz channel;
        Time until;
    };

    void follow(Time now, std::shared_ptr<const ListenPlan> plan);
    void listen(Window window);
    void sense(Window window);
    void transmit(Window window, Time replyWindow);

    /// The state at `time`, which is not before the last call above, and when it may next change.
    Span at(Time time) const;

    /// Whether the radio heard all of a frame that has just ended. CAD does not interrupt a
    /// reception: a driver reports the channel as busy and lets the frame finish.
    bool caught(Hertz channel, Interval frame, const FrameRate& rate = {}) const;

    void noteReception(Interval frame);

    Time timeIn(RadioState state, Time now);
    SlotUse slotUse(Time now) const;
    /// The windows that were opened for one expected frame, beside the plan's slots.
    std::int64_t windowsOpened() const { return windows_; }

private:
    void settle(Time now);
    /// Divides the time that the plan has ruled into listening and sleep.
    void bookPlannedTime();

    std::shared_ptr<const ListenPlan> plan_;
    std::shared_ptr<const ListenPlan> earlierPlan_;
    Window transmit_;
    Window cad_;
    Window reply_;
    Window extra_;
    Window earlierExtra_;  ///< It may still hold a frame.
    Time settled_{};
    /// Asking a plan for its total costs much, so that is put off until somebody wants to know.
    Time planned_{};    ///< Under the plan's rule, and not yet booked.
    Time accounted_{};  ///< Of the plan's listeningBefore(): what is booked, or was overridden.
    bool booksLate_ = true;
    bool planMayHold_ = false;
    SlotUse slots_;  ///< Without those of the present plan.
    Time planStart_{};
    std::int64_t windows_ = 0;
    std::array<Time, 4> spent_{};
};

}  // namespace loraicn
