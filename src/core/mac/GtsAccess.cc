// SPDX-License-Identifier: MIT
#include "core/mac/GtsAccess.h"

#include <algorithm>

namespace loraicn {

GtsAccess::GtsAccess(Host& host, Mac& mac, const Acknowledger& acknowledger, Observer observer)
    : host_(host),
      mac_(mac),
      acknowledger_(acknowledger),
      observer_(std::move(observer)),
      capacity_(Parameters(host).integer("gtsQueueCapacity", 1)),
      maxRetries_(Parameters(host).integer("maxFrameRetries", 0, 255)) {}

void GtsAccess::add(const Link& link) {
    Outbound& out = outbound_[link.receiver];
    out.cells.push_back(link.cell);
    countCells(1);
    out.direction = link.direction;
    if (out.nextSlot) awaitSlot(link.receiver, out);
}

void GtsAccess::remove(const Link& link) {
    Outbound& out = outbound_.at(link.receiver);
    countCells(-static_cast<int>(std::erase(out.cells, link.cell)));
    if (inService_.receiver == link.receiver) ackTimeout_.cancel();
    while (out.cells.empty() && !out.queue.empty()) mac_.confirm(pop(out), SendStatus::LinkDown);
    awaitSlot(link.receiver, out);
    if (out.cells.empty()) outbound_.erase(link.receiver);
}

void GtsAccess::countCells(int change) {
    emptySlots_ = emptySlots();
    cellsCountedAt_ = host_.now();
    cells_ += change;
}

double GtsAccess::emptySlots() const {
    if (cells_ == 0) return emptySlots_;
    return emptySlots_ + (cells_ * toSeconds(host_.now() - cellsCountedAt_) /
                          toSeconds(mac_.pan().superframes().multisuperframe()));
}

void GtsAccess::onClockSet() {
    for (auto& [neighbour, out] : outbound_)
        if (out.nextSlot) awaitSlot(neighbour, out);
}

std::vector<QueuedFrame> GtsAccess::takeStranded(const Link& link) {
    Outbound& out = outbound_.at(link.receiver);
    std::vector<QueuedFrame> frames;
    while (out.cells.size() == 1 && !out.queue.empty()) frames.push_back(pop(out));
    return frames;
}

// The capacity is shared, so the least urgent frame to any neighbour gives way.
const QueuedFrame* GtsAccess::victimFor(const QueueEntry& newcomer) const {
    const QueuePolicy& policy = mac_.queuePolicy();
    const QueuedFrame* victim = nullptr;
    for (const auto& [neighbour, out] : outbound_)
        if (const QueuedFrame* last = out.queue.victimFor(newcomer, policy);
            last != nullptr && (victim == nullptr || policy.precedes(*victim, *last)))
            victim = last;
    return victim;
}

void GtsAccess::enqueue(QueuedFrame&& queued) {
    if (const QueuedFrame* victim = hasRoom() ? nullptr : victimFor(queued)) {
        const Address loser = victim->destination;
        Outbound& out = outbound_.at(loser);
        const std::vector<QueuedFrame> evicted = out.queue.evict(*victim);
        length_ -= evicted.size();
        if (out.queue.empty()) {
            out.heldSince = kNever;
            slots_.cancel(out.nextSlot);
        }
        for (const QueuedFrame& each : evicted) mac_.confirm(each, SendStatus::QueueFull);
    } else if (!hasRoom() && !queued.isFragment) {
        mac_.confirm(queued, SendStatus::QueueFull);
        return;
    }
    const Address neighbour = queued.destination;
    Outbound& out = outbound_.at(neighbour);
    out.queue.insert(std::move(queued), mac_.queuePolicy());
    level_.set(++length_);
    if (out.queue.size() == 1) awaitSlot(neighbour, out);
}

void GtsAccess::awaitSlot(Address neighbour, Outbound& out) {
    slots_.cancel(out.nextSlot);
    if (out.queue.empty()) return;
    std::pair<Time, Cell> next{kNever, {}};
    const Timing timing = mac_.timing();
    for (const Cell cell : out.cells)
        next = std::min(next,
                        {timing.gtsStartFrom(std::max(host_.now(), out.freeFrom), cell.gts), cell});
    out.nextSlot = slots_.add(next.first, {mac_.address(), neighbour, next.second, out.direction});
}

void GtsAccess::onSlot(const Link& link) {
    const Time now = host_.now();
    const Timing timing = mac_.timing();
    const PhyMode mode = mac_.pan().modes().modeOf(
        link,
        mac_.pan().channels().frequencyOf(link.cell.channel, timing.slotAt(now), timing.frames));
    Outbound& out = outbound_.at(link.receiver);
    out.nextSlot.reset();
    out.freeFrom = now + timing.guard + Time{1};
    const MacFramePtr& frame = out.queue.front().frame;
    if (mac_.isSending()) {
        awaitSlot(link.receiver, out);
        return;
    }
    if (const Time clear = mac_.clearFrom(mode, frame->finalSize()); clear != now) {
        out.heldSince = std::min(out.heldSince, now);
        if (clear == kNever) mac_.confirm(pop(out), SendStatus::TooLarge);
        awaitSlot(link.receiver, out);
        return;
    }
    if (out.heldSince != kNever) mac_.noteDutyCycleWait(now - std::exchange(out.heldSince, kNever));
    const Time wait = frame->ackRequest ? acknowledger_.ackWait(mode.rate) : Time{0};
    mac_.transmit(frame, mode, wait);
    --emptySlots_;
    inService_ = link;
    out.queue.serveFront();
    if (frame->ackRequest)
        ackTimeout_.setAfter(mac_.airtime(frame->finalSize(), mode.rate) + wait);
    else
        conclude(link, false);
}

void GtsAccess::onAck(const MacFrame& ack) {
    if (!ackTimeout_.running() ||
        ack.sequence != outbound_.at(inService_.receiver).queue.front().frame->sequence)
        return;
    ackTimeout_.cancel();
    conclude(inService_, false);
}

void GtsAccess::conclude(const Link& link, bool unanswered) {
    Outbound& out = outbound_.at(link.receiver);
    const SendStatus success =
        out.queue.front().frame->ackRequest ? SendStatus::Acknowledged : SendStatus::Sent;
    if (unanswered && out.retries++ < maxRetries_)
        host_.emit(retrySignal_, 1);
    else
        mac_.confirm(pop(out), unanswered ? SendStatus::NoAck : success);
    awaitSlot(link.receiver, out);
    observer_(link, unanswered);
}

QueuedFrame GtsAccess::pop(Outbound& out) {
    out.retries = 0;
    out.heldSince = kNever;
    level_.set(--length_);
    return out.queue.pop();
}

}  // namespace loraicn
