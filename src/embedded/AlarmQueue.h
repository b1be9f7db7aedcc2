// SPDX-License-Identifier: MIT
#pragma once

// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "core/kernel/Host.h"

namespace loraicn::embedded {

struct Alarm {
    Time at;
    std::uint64_t order;  ///< The priority in the top bit, then the insertion count.
    TimerId timer;

    bool operator>(const Alarm& other) const {
        return at != other.at ? at > other.at : order > other.order;
    }
};

/// A priority queue. Most alarms, such as the end of a frame, ring before nearly all that are
/// waiting; a short sorted list in front of the heap spares them the way up and down.
class AlarmQueue {
public:
    bool empty() const { return soonest_.empty(); }
    const Alarm& top() const { return soonest_.back(); }

    void push(const Alarm& alarm) {
        if (!later_.empty() && alarm > later_.top()) {
            later_.push(alarm);
            return;
        }
        soonest_.push_back(alarm);
        auto place = soonest_.end() - 1;
        for (; place != soonest_.begin() && alarm > place[-1]; --place) *place = place[-1];
        *place = alarm;
        if (soonest_.size() > kSoonest) {
            later_.push(soonest_.front());
            soonest_.erase(soonest_.begin());
        }
    }

    void pop() {
        soonest_.pop_back();
        if (soonest_.empty() && !later_.empty()) {
            soonest_.push_back(later_.top());
            later_.pop();
        }
    }

private:
    static constexpr std::size_t kSoonest = 12;

    std::vector<Alarm> soonest_;  ///< The next one last. Empty only if `later_` is.
    std::priority_queue<Alarm, std::vector<Alarm>, std::greater<>> later_;
};

}  // namespace loraicn::embedded
