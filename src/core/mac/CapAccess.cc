// SPDX-License-Identifier: MIT
#include "core/mac/CapAccess.h"

#include <algorithm>

#include "core/phy/RadioMessages.h"

namespace loraicn {
namespace {

constexpr int kUnitBackoffPeriod = 20;  // aUnitBackoffPeriod, in symbols
/// openDSME retunes this many symbols before the CAP ends.
constexpr int kPreEventShift = 40;
/// It waits minutes for an answer that has been dropped, so one is held longer and tried harder.
constexpr std::size_t kCommandsForOpenDsme = 32;
constexpr int kExtraBackoffsForOpenDsme = 12;

}  // namespace

CapAccess::CapAccess(Host& host, Mac& mac, const Acknowledger& acknowledger)
    : host_(host),
      mac_(mac),
      acknowledger_(acknowledger),
      capacity_(Parameters(host).integer("capQueueCapacity", 1)),
      maxBackoffExponent_(Parameters(host).integer("maxBackoffExponent", 0, 16)),
      minBackoffExponent_(Parameters(host).integer("minBackoffExponent", 0, 16)),
      maxBackoffs_(Parameters(host).integer("maxBackoffs", 0, 255)),
      maxRetries_(Parameters(host).integer("maxFrameRetries", 0, 255)),
      cadSymbols_(Parameters(host).integer("cadSymbols", 0, 20)),
      ccas_(Parameters(host).integer("numCcas", 1, 8)) {
    if (minBackoffExponent_ > maxBackoffExponent_)
        throw ParameterError({"minBackoffExponent", "maxBackoffExponent"},
                             "minBackoffExponent must not exceed maxBackoffExponent");
}

void CapAccess::enqueue(QueuedFrame&& queued) {
    if (!mac_.makeRoom(queue_, !hasRoom(), queued)) return;
    queue_.insert(std::move(queued), mac_.queuePolicy());
    onQueued();
}

void CapAccess::enqueueFirst(QueuedFrame queued) {
    queue_.insertFirst(std::move(queued));
    onQueued();
}

void CapAccess::enqueueAnswer(QueuedFrame queued) {
    queued.keepsPlace = true;
    queue_.insert(std::move(queued), mac_.queuePolicy());
    onQueued();
}

// Commands keep their place in the queue, so that urgent traffic cannot starve the formation.
void CapAccess::enqueueCommand(MacFramePtr frame) {
    if (commands_ >= (mac_.pan().followsOpenDsme() ? kCommandsForOpenDsme : capacity_)) return;
    ++commands_;
    QueuedFrame queued;
    queued.payload = frame->payload;
    queued.frame = std::move(frame);
    queued.keepsPlace = true;
    queue_.insert(std::move(queued), mac_.queuePolicy());
    onQueued();
}

void CapAccess::onQueued() {
    length_.set(queue_.size());
    if (state_ == State::Idle) beginFrame();
}

void CapAccess::beginFrame() {
    queue_.serveFront();
    retries_ = 0;
    beginAttempt();
}

void CapAccess::beginAttempt() {
    backoffs_ = 0;
    backOff();
}

// openDSME waits 1 to 2^BE periods, where the standard has 0 to 2^BE - 1.
void CapAccess::backOff() {
    // An answer to another program's command is not checked at set-up, and would wait for ever.
    const Time needed = transactionTime(inService()->finalSize(), inService()->wantsAck());
    if (needed >= mac_.timing().capRoom()) return finishFrame(SendStatus::TooLarge);
    const int exponent = std::min(minBackoffExponent_ + backoffs_, maxBackoffExponent_);
    const auto periods = static_cast<int>(1 + random_.below(1U << exponent));
    state_ = State::Backoff;
    clearCcas_ = 0;
    timer_.setAt(countDown(symbols(periods * kUnitBackoffPeriod), needed));
}

// The back-off runs only inside a CAP, and only while the whole transaction would still fit.
Time CapAccess::countDown(Time backoff, Time needed) const {
    const Timing timing = mac_.timing();
    for (Time time = host_.now();;) {
        const Interval cap = timing.capFrom(time);
        time = std::max(time, cap.start + timing.guard);
        const Time usable = std::max(Time{0}, cap.end - timing.guard - needed - time);
        if (backoff <= usable) return time + backoff;
        backoff -= usable;
        time = cap.end;
    }
}

Time CapAccess::transactionTime(std::size_t frameSize, bool acknowledged) const {
    const DataRate rate = mac_.commonMode().rate;
    return (ccas_ > 1 && cadSymbols_ > 0 ? ccaPeriod() * (ccas_ - 1) : Time{0}) + cadTime() +
           (mac_.radio().lead() * (cadSymbols_ > 0 ? ccas_ : 1)) + mac_.airtime(frameSize, rate) +
           (acknowledged ? acknowledger_.ackWait(rate)
                         : symbols(mac_.pan().followsOpenDsme() ? kPreEventShift : 0));
}

// CAD takes about two of its own symbols, which may be longer than the MAC's.
Time CapAccess::cadTime() const {
    const DataRate rate = mac_.commonMode().rate;
    if (cadSymbols_ == 0 || rate == DataRate{}) return symbols(cadSymbols_);
    return std::max(symbols(cadSymbols_), 2 * mac_.radio().modulation().at(rate).symbolTime());
}

// Each assessment has a back-off period to itself.
Time CapAccess::ccaPeriod() const { return std::max(symbols(kUnitBackoffPeriod), cadTime()); }

void CapAccess::onTimer() {
    if (state_ == State::Backoff)
        sense();
    else if (state_ == State::Throttled)
        backOff();
    else if (inService()->wantsAck())
        onNoAck();
    else
        finishFrame(SendStatus::Sent);
}

void CapAccess::sense() {
    const Time clear = mac_.clearFrom(mac_.commonMode(), inService()->finalSize());
    if (clear == kNever) {
        finishFrame(SendStatus::TooLarge);
        return;
    }
    if (clear > host_.now()) {
        mac_.noteDutyCycleWait(clear - host_.now());
        state_ = State::Throttled;
        timer_.setAt(clear);
        return;
    }
    state_ = State::Cad;
    if (cadSymbols_ == 0)
        onCadResult(false);
    else
        mac_.toRadio(std::make_unique<CadRequest>(mac_.commonMode(), cadTime()));
}

void CapAccess::onCadResult(bool busy) {
    if (state_ != State::Cad) return;
    if (busy || acknowledger_.owesAck() || mac_.isSending()) {
        onChannelBusy();
        return;
    }
    if (cadSymbols_ > 0 && ++clearCcas_ < ccas_) {
        state_ = State::Backoff;
        timer_.setAfter(ccaPeriod() - cadTime());
        return;
    }
    const MacFramePtr& frame = inService();
    const PhyMode mode = mac_.commonMode();
    const Time wait = frame->wantsAck() ? acknowledger_.ackWait(mode.rate) : Time{0};
    state_ = State::Sending;
    mac_.transmit(frame, mode, wait);
    timer_.setAfter(mac_.airtime(frame->finalSize(), mode.rate) + wait);
}

void CapAccess::onChannelBusy() {
    host_.emit(busySignal_, 1);
    const bool persists =
        mac_.pan().followsOpenDsme() && inService()->type == MacFrame::Type::Command;
    if (++backoffs_ <= maxBackoffs_ + (persists ? kExtraBackoffsForOpenDsme : 0)) {
        backOff();
        return;
    }
    finishFrame(SendStatus::ChannelBusy);
}

void CapAccess::onNoAck() {
    if (++retries_ > maxRetries_) {
        finishFrame(SendStatus::NoAck);
        return;
    }
    host_.emit(retrySignal_, 1);
    beginAttempt();
}

void CapAccess::onAck(const MacFrame& ack) {
    if (state_ != State::Sending || ack.sequence != inService()->sequence) return;
    timer_.cancel();
    finishFrame(SendStatus::Acknowledged);
}

void CapAccess::finishFrame(SendStatus status) {
    const QueuedFrame done = queue_.pop();
    if (done.frame->type == MacFrame::Type::Command) --commands_;
    length_.set(queue_.size());
    state_ = State::Idle;
    if (!queue_.empty()) beginFrame();
    mac_.confirm(done, status);
    if (observer_) observer_(*done.frame, status);
}

void CapAccess::clear() {
    while (!queue_.empty()) mac_.confirm(queue_.pop(), SendStatus::LinkDown);
    commands_ = 0;
    length_.set(0);
    state_ = State::Idle;
    timer_.cancel();
}

}  // namespace loraicn
