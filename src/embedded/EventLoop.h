// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "core/kernel/Component.h"
#include "core/kernel/MessageQueue.h"
#include "embedded/AlarmQueue.h"

namespace loraicn::embedded {

/// Runs timers and messages in order of time, priority and insertion, as OMNeT++ does.
/// Messages are always due at once, so they wait in a FIFO queue and only timers need the heap.
class EventLoop {
public:
    const Present& present() const { return present_; }
    Time now() const { return present_.time; }
    /// Before this time nothing is logged, so that the run gets there at full speed.
    void logFrom(Time time) { present_.loggedFrom = time; }
    std::uint64_t eventCount() const { return eventCount_; }

    TimerId addTimer(Priority priority, std::function<void()> fire);
    void schedule(TimerId timer, Time at) {
        if (at < now()) [[unlikely]]
            refuseThePast();
        TimerState& state = *byId_[static_cast<std::size_t>(timer)];
        state.order = state.priority | nextOrder_++;
        alarms_.push({at, state.order, &state});
    }
    void cancel(TimerId timer) {
        byId_[static_cast<std::size_t>(timer)]->order = TimerState::kCancelled;
    }
    void post(Component& receiver, Port port, MessagePtr&& message) {
        messages_.push(receiver, port, std::move(message), nextOrder_++);
    }
    void stop() { stopped_ = true; }

    /// Runs at most `budget` events that are due by `limit`. False once the run is over.
    bool advance(Time limit, std::uint64_t budget);
    /// Runs what is due by `time`, and sets the clock to it. False once the run is over.
    bool stepTo(Time time);
    /// No event comes before this.
    Time nextEvent() const { return messages_.empty() ? alarms_.top().at : now(); }

private:
    [[noreturn]] static void refuseThePast();

    Present present_;
    std::uint64_t nextOrder_ = 1;
    std::uint64_t eventCount_ = 0;
    bool stopped_ = false;
    MessageQueue<Component> messages_;
    AlarmQueue alarms_;
    std::deque<TimerState> timers_;
    std::vector<TimerState*> byId_;
};

}  // namespace loraicn::embedded
