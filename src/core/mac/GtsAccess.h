// SPDX-License-Identifier: MIT
#pragma once

#include <deque>
#include <map>

#include "core/kernel/Deadlines.h"
#include "core/mac/MacContext.h"

namespace loraicn {

/// The contention-free period: one unacknowledged frame at the start of each own slot.
/// Neighbours have a queue each, and share one capacity.
class GtsAccess {
public:
    GtsAccess(Host& host, MacContext& mac);

    void addSlot(Address neighbour, int gts) { lanes_[neighbour].gts = gts; }
    bool hasSlotTo(Address neighbour) const { return lanes_.contains(neighbour); }
    void enqueue(MacFramePtr frame);

    std::size_t lengthTo(Address neighbour) const { return lanes_.at(neighbour).queue.size(); }
    std::size_t length() const { return length_; }

    template <class Visit>
    void visitFrames(const Visit& visit) const {
        for (const auto& [neighbour, lane] : lanes_)
            for (const MacFramePtr& frame : lane.queue) visit(*frame);
    }

private:
    struct Lane {
        int gts = 0;
        Time freeFrom{};  ///< Just after the last slot that was used.
        std::deque<MacFramePtr> queue;
    };

    void awaitSlot(Lane& lane);
    void onSlot(Lane& lane);

    Host& host_;
    MacContext& mac_;
    const std::size_t capacity_;
    const Signal lengthSignal_ = host_.signal("gtsQueueLength");

    std::map<Address, Lane> lanes_;
    std::size_t length_ = 0;
    Deadlines<Lane*> slots_{host_, "GTS", [this](Lane* lane) { onSlot(*lane); }};
};

}  // namespace loraicn
