// SPDX-License-Identifier: MIT
#pragma once

#include <map>

#include "core/kernel/Deadlines.h"
#include "core/kernel/Level.h"
#include "core/mac/Acknowledger.h"

namespace loraicn {

/// The contention-free period: one frame at the start of each own cell. Neighbours have a queue
/// each, and share one capacity.
class GtsAccess {
public:
    /// Hears of each frame sent, and whether an acknowledgement that it asked for stayed away.
    using Observer = std::function<void(const Link&, bool unanswered)>;

    GtsAccess(Host& host, Mac& mac, const Acknowledger& acknowledger, Observer observer);

    void add(const Link& link);
    /// With its last cell, a neighbour's frames are dropped.
    void remove(const Link& link);
    /// Takes out the frames that removing a link would drop.
    std::vector<QueuedFrame> takeStranded(const Link& link);

    bool hasCellTo(Address neighbour) const { return outbound_.contains(neighbour); }
    bool hasRoom(std::size_t taken = 0) const { return length_ + taken < capacity_; }
    bool hasRoomFor(const QueueEntry& entry) const {
        return hasRoom() || victimFor(entry) != nullptr;
    }
    void enqueue(QueuedFrame&& queued);
    void onAck(const MacFrame& ack);
    /// The station's clock has been set.
    void onClockSet();
    /// How often its cells have come round without a frame, on average over their phases.
    double emptySlots() const;

    std::size_t capacity() const { return capacity_; }
    int maxRetries() const { return maxRetries_; }
    std::size_t lengthTo(Address neighbour) const { return outbound_.at(neighbour).queue.size(); }
    std::size_t length() const { return length_; }
    template <class Visit>
    void visitFrames(const Visit& visit) const {
        for (const auto& [neighbour, out] : outbound_)
            for (const QueuedFrame& queued : out.queue) visit(*queued.frame);
    }

private:
    /// The cells to one neighbour, and the frames that wait for them.
    struct Outbound {
        std::vector<Cell> cells;
        Direction direction = Direction::Up;
        FrameQueue queue;
        Time freeFrom{};          ///< Just after the last slot that was tried.
        Time heldSince = kNever;  ///< When the duty cycle first held the front frame back.
        int retries = 0;
        Deadlines<Link>::Handle nextSlot;
    };

    void awaitSlot(Address neighbour, Outbound& out);
    void onSlot(const Link& link);
    void conclude(const Link& link, bool unanswered);
    QueuedFrame pop(Outbound& out);
    void countCells(int change);
    const QueuedFrame* victimFor(const QueueEntry& newcomer) const;

    Host& host_;
    Mac& mac_;
    const Acknowledger& acknowledger_;
    const Observer observer_;
    const std::size_t capacity_;
    const int maxRetries_;
    Level level_{host_, "gtsQueueLength"};
    const Signal retrySignal_ = host_.signal("frameRetried");

    std::map<Address, Outbound> outbound_;
    std::size_t length_ = 0;
    int cells_ = 0;
    Time cellsCountedAt_{};
    double emptySlots_ = 0;  ///< The slots until then, less every frame so far.
    Deadlines<Link> slots_{host_, "GTS", [this](const Link& link) { onSlot(link); }};
    Link inService_;
    Timer ackTimeout_{host_, "GTS ACK", [this] { conclude(inService_, true); }};
};

}  // namespace loraicn
