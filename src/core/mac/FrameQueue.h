// SPDX-License-Identifier: MIT
#pragma once

#include <optional>
#include <vector>
#include "core/kernel/Queue.h"
#include "core/mac/MacService.h"
#include "core/mac/QueuePolicy.h"

namespace loraicn {

/// A frame that a MAC has taken on.
struct QueuedFrame : QueueEntry {
    PayloadPtr payload;
    MacFramePtr frame;                 ///< Null where the frame is built only when it goes.
    std::optional<SendHandle> handle;  ///< None for the MAC's own commands.
    bool isFragment = false;
    bool keepsPlace = false;  ///< It is neither overtaken nor pushed out.
};

/// Frames in the order in which they will leave. Whatever the policy says, a frame in service stays
/// in front, and the fragments of a packet stay in order.
class FrameQueue {
public:
    void insert(QueuedFrame&& newcomer, const QueuePolicy& policy);
    /// Puts a frame ahead of all that wait.
    void insertFirst(QueuedFrame newcomer);
    /// The MAC has begun to send the front frame.
    void serveFront() { frames_.front().keepsPlace = true; }
    QueuedFrame pop() { return frames_.pop(); }

    /// The frame that would give way to a newcomer if there were no room, or null.
    const QueuedFrame* victimFor(const QueueEntry& newcomer, const QueuePolicy& policy) const;
    /// Takes a victim out, together with the fragments that are of no use without it.
    std::vector<QueuedFrame> evict(const QueuedFrame& victim);
    /// Takes out the frames that were queued at or before `time`.
    std::vector<QueuedFrame> takeQueuedBy(Time time);

    const QueuedFrame& front() const { return frames_.front(); }
    bool empty() const { return frames_.empty(); }
    std::size_t size() const { return frames_.size(); }
    auto begin() const { return frames_.begin(); }
    auto end() const { return frames_.end(); }

private:
    template <class Predicate>
    std::vector<QueuedFrame> takeIf(const Predicate& leaves);

    Queue<QueuedFrame> frames_;
};

}  // namespace loraicn
