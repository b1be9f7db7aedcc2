// SPDX-License-Identifier: MIT
#include "core/mac/FrameQueue.h"
#include <algorithm>
#include <ranges>

namespace loraicn {

namespace {

/// The fragments of a packet are handed down at one instant, and are alike in all that a policy
/// sees. Two such packets count as one train.
bool alike(const QueueEntry& one, const QueueEntry& other) {
    return one.queuedAt == other.queuedAt && one.destination == other.destination &&
           one.priority == other.priority && one.deadline == other.deadline;
}

bool inTrainOf(const QueuedFrame& waiting, const QueueEntry& other) {
    return waiting.isFragment && alike(waiting, other);
}

}  // namespace

void FrameQueue::insert(QueuedFrame&& newcomer, const QueuePolicy& policy) {
    auto place = frames_.end();
    for (; place != frames_.begin() && !newcomer.keepsPlace; --place) {
        const QueuedFrame& ahead = *std::prev(place);
        if (ahead.keepsPlace || inTrainOf(ahead, newcomer) || !policy.precedes(newcomer, ahead))
            break;
    }
    if (place == frames_.end())
        frames_.push(std::move(newcomer));
    else
        frames_.insert(place, std::move(newcomer));
}

void FrameQueue::insertFirst(QueuedFrame newcomer) {
    const bool serving = !frames_.empty() && frames_.front().keepsPlace;
    newcomer.keepsPlace = true;
    frames_.insert(frames_.begin() + (serving ? 1 : 0), std::move(newcomer));
}

const QueuedFrame* FrameQueue::victimFor(const QueueEntry& newcomer,
                                         const QueuePolicy& policy) const {
    const auto backwards = std::views::reverse(frames_);
    const auto last = std::ranges::find_if(backwards, [&](const QueuedFrame& each) {
        return !each.keepsPlace && !inTrainOf(each, newcomer);
    });
    return last != backwards.end() && policy.precedes(newcomer, *last) ? &*last : nullptr;
}

template <class Predicate>
std::vector<QueuedFrame> FrameQueue::takeIf(const Predicate& leaves) {
    std::vector<QueuedFrame> taken;
    if (std::ranges::none_of(frames_, leaves)) return taken;
    Queue<QueuedFrame> kept;
    for (const QueuedFrame& each : frames_) leaves(each) ? taken.push_back(each) : kept.push(each);
    frames_ = std::move(kept);
    return taken;
}

std::vector<QueuedFrame> FrameQueue::evict(const QueuedFrame& victim) {
    return takeIf([&](const QueuedFrame& each) {
        return &each == &victim ||
               (victim.isFragment && !each.keepsPlace && inTrainOf(each, victim));
    });
}

std::vector<QueuedFrame> FrameQueue::takeQueuedBy(Time time) {
    return takeIf([&](const QueuedFrame& each) { return each.queuedAt <= time; });
}

}  // namespace loraicn
