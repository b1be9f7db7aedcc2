// SPDX-License-Identifier: MIT
#include "core/phy/RadioActivity.h"

#include <algorithm>
#include <utility>

namespace loraicn {

void RadioActivity::follow(Time now, std::shared_ptr<const ListenPlan> plan) {
    settle(now);
    bookPlannedTime();
    slots_ = slotUse(now);
    if (std::exchange(planStart_, now) < now) earlierPlan_ = std::move(plan_);
    plan_ = std::move(plan);
    accounted_ = plan_ ? plan_->listeningBefore(settled_) : Time{0};
    planMayHold_ = plan_ && plan_->mayHold();
    booksLate_ = !plan_ || plan_->keepsTrueTime();
}

SlotUse RadioActivity::slotUse(Time now) const {
    if (!plan_) return slots_;
    const SlotUse before = plan_->slotsBefore(planStart_);
    const SlotUse since = plan_->slotsBefore(now);
    return {slots_.count + since.count - before.count,
            slots_.planned + since.planned - before.planned, slots_.receiving,
            slots_.guards + since.guards - before.guards};
}

void RadioActivity::listen(Window window) {
    settle(window.time.start);
    if (extra_.holds) earlierExtra_ = extra_;
    extra_ = window;
    windows_ += window.holds ? 1 : 0;
}

void RadioActivity::sense(Window window) {
    settle(window.time.start);
    cad_ = window;
}

void RadioActivity::transmit(Window window, Time replyWindow) {
    settle(window.time.start);
    transmit_ = window;
    reply_ = {{window.time.end, window.time.end + replyWindow}, window.channel, false, window.rate};
}

RadioActivity::Span RadioActivity::at(Time time) const {
    if (time < transmit_.time.end)
        return {RadioState::Transmit, transmit_.channel, transmit_.time.end};
    if (time < cad_.time.end) return {RadioState::Cad, cad_.channel, cad_.time.end};
    if (time < reply_.time.end) return {RadioState::Listen, reply_.channel, reply_.time.end};
    if (time < extra_.time.end) return {RadioState::Listen, extra_.channel, extra_.time.end};
    if (!plan_) return {RadioState::Sleep, kNoChannel, kNever};
    const Window window = plan_->windowAt(time);
    return {window.channel == kNoChannel ? RadioState::Sleep : RadioState::Listen, window.channel,
            window.time.end};
}

bool RadioActivity::caught(Hertz channel, Interval frame, const FrameRate& rate) const {
    if (transmit_.time.overlaps(frame)) return false;
    if (reply_.catches(channel, frame, rate) || extra_.catches(channel, frame, rate) ||
        earlierExtra_.catches(channel, frame, rate))
        return true;
    // If the plan has changed during the frame, the radio must have listened by both.
    return plan_ && plan_->catches(channel, frame, rate) &&
           (frame.start >= planStart_ ||
            (earlierPlan_ && earlierPlan_->catches(channel, frame, rate)));
}

void RadioActivity::noteReception(Interval frame) {
    if (plan_ && plan_->isSlotStart(frame.start)) {
        slots_.receiving += frame.length();
        return;
    }
    const auto holds = [&](const Window& window) {
        if (!window.holds || !window.time.contains(frame.start)) return false;
        const Time overtime = std::max(Time{0}, frame.end - window.time.end);
        spent_[static_cast<std::size_t>(RadioState::Listen)] += overtime;
        spent_[static_cast<std::size_t>(RadioState::Sleep)] -= overtime;
        return true;
    };
    if (!holds(extra_) && !holds(earlierExtra_) && planMayHold_)
        holds(plan_->windowAt(frame.start));
}

Time RadioActivity::timeIn(RadioState state, Time now) {
    settle(now);
    bookPlannedTime();
    return spent_.at(static_cast<std::size_t>(state));
}

// Every override starts at a call that settles first, so each covers a prefix of what is left.
void RadioActivity::settle(Time now) {
    const Time start = settled_;
    if (now <= start) return;
    const auto spend = [&](RadioState state, Time until) {
        if (until <= settled_) return;
        const Time end = std::min(until, now);
        spent_[static_cast<std::size_t>(state)] += end - std::exchange(settled_, end);
    };
    spend(RadioState::Transmit, transmit_.time.end);
    spend(RadioState::Cad, cad_.time.end);
    spend(RadioState::Listen, std::max(reply_.time.end, extra_.time.end));
    if (plan_ && settled_ > start) accounted_ += plan_->listeningIn({start, settled_});
    planned_ += now - std::exchange(settled_, now);
    if (!booksLate_) bookPlannedTime();
}

void RadioActivity::bookPlannedTime() {
    const Time total = plan_ ? plan_->listeningBefore(settled_) : Time{0};
    const Time listened = std::clamp(total - std::exchange(accounted_, total), Time{0}, planned_);
    spent_[static_cast<std::size_t>(RadioState::Listen)] += listened;
    spent_[static_cast<std::size_t>(RadioState::Sleep)] += std::exchange(planned_, {}) - listened;
}

}  // namespace loraicn
