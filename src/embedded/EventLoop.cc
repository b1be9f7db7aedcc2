// SPDX-License-Identifier: MIT
#include "embedded/EventLoop.h"

#include <stdexcept>

namespace loraicn::embedded {

TimerId EventLoop::addTimer(Priority priority, std::function<void()> fire) {
    timers_.push_back(
        {.priority = static_cast<std::uint64_t>(priority) << 63, .fire = std::move(fire)});
    byId_.push_back(&timers_.back());
    return static_cast<TimerId>(byId_.size() - 1);
}

void EventLoop::refuseThePast() { throw std::logic_error("a timer was set to a time in the past"); }

bool EventLoop::stepTo(Time time) {
    time = std::max(time, now());
    while (!stopped_ && nextEvent() <= time) advance(kNever, 1);
    if (!stopped_) present_.time = time;
    return !stopped_;
}

bool EventLoop::advance(Time limit, std::uint64_t budget) {
    const Time last = std::min(limit, kNever - Time{1});
    for (; budget > 0 && !stopped_; --budget) {
        const Alarm& next = alarms_.top();
        if (!messages_.empty() && (next.at > now() || next.order > messages_.front().order)) {
            const auto& delivery = messages_.pop();
            ++eventCount_;
            delivery.receiver->receive(delivery.port, MessagePtr(delivery.message));
        } else if (next.at > last) {
            if (limit != kNever) present_.time = limit;
            stop();
        } else {
            const Alarm alarm = next;
            alarms_.pop();
            if (alarm.timer->order != alarm.order) continue;
            present_.time = alarm.at;
            ++eventCount_;
            alarm.timer->fire();
        }
    }
    return !stopped_;
}

}  // namespace loraicn::embedded
