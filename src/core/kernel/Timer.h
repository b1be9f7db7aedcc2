// SPDX-License-Identifier: MIT
#pragma once

#include <functional>
#include <utility>

#include "core/kernel/Host.h"

namespace loraicn {

/// Calls a function at a set time.
class Timer {
public:
    template <class Fire>
    Timer(Host& host, const char* name, Fire fire, Priority priority = Priority::Normal)
        : host_(host), id_(host.addTimer(name, priority, [this, fire] {
              due_ = kNever;
              fire();
          })) {}

    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;

    /// Replaces any earlier time; kNever cancels.
    void setAt(Time at) {
        if (at >= kEndOfTime) [[unlikely]] {
            if (at != kNever) refuseOverflow();
            return cancel();
        }
        due_ = at;
        host_.schedule(id_, at);
    }

    void setAfter(Time delay) { setAt(after(host_.now(), delay)); }

    void cancel() {
        if (std::exchange(due_, kNever) != kNever) host_.cancel(id_);
    }

    bool running() const { return due_ != kNever; }
    Time due() const { return due_; }

private:
    Host& host_;
    Time due_ = kNever;
    TimerId id_;
};

}  // namespace loraicn
