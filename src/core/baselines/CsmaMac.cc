// SPDX-License-Identifier: MIT
#include "core/baselines/CsmaMac.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/kernel/Exactly.h"
#include "core/kernel/Registry.h"
#include "core/phy/OqpskRadio.h"

namespace loraicn {

LORAICN_COMPONENT(CsmaMac);

namespace {

constexpr Time kOqpskSymbol = std::chrono::microseconds{16};
constexpr Time kCsmaBackoffUnit = 20 * kOqpskSymbol;  // aUnitBackoffPeriod
constexpr Time kCsmaAssessment = 8 * kOqpskSymbol;    // aCcaTime
constexpr Time kCsmaTurnaround = 12 * kOqpskSymbol;   // aTurnaroundTime
constexpr Time kCsmaAckWait = 54 * kOqpskSymbol;      // macAckWaitDuration

constexpr std::size_t kLongAddressOverhead = 23;
constexpr std::uint8_t kVersion2006 = 1;

/// A locally administered EUI-64 that ends in the short address.
std::uint64_t longAddressOf(Address address) { return 0x0200'0000'0000'0000U | address; }

}  // namespace

CsmaMac::CsmaMac(Host& host) : UnslottedMac(host) {
    parameters().real("processingTime", 0, 3600);
    if (minExponent_ > maxExponent_)
        throw ParameterError({"minBackoffExponent", "maxBackoffExponent"},
                             text("minBackoffExponent (", minExponent_,
                                  ") must not exceed maxBackoffExponent (", maxExponent_, ')'));
}

void CsmaMac::connect() {
    UnslottedMac::connect();
    auto* own = optionalPeer<OqpskRadio>("radioModule");
    if (own == nullptr)
        throw ParameterError({"^.linkLayer", "^.radio.typename"},
                             R"(linkLayer "ieee802154" needs a simulated OqpskRadio, but )" +
                                 radio().path() + " is a LoRa radio");
    channel_ = own->takeChannel();
}

void CsmaMac::start() {
    UnslottedMac::start();
    requireSubBand(radio(), channel_, radio().path() + ".channelNumber");
    if (enforcesDutyCycle() && radio().isRegulated())
        throw ParameterError({"dutyCycle", radio().path() + ".subBands"},
                             "no duty cycle is enforced at 2.4 GHz; leave subBands empty");
    peer<OqpskRadio>("radioModule")
        .warnIfOtherChannel(pan().commonChannel(), pan().path() + ".commonChannel");
    if (!isChild() || firstGateway() == kNoAddress) return;
    const auto* other = dynamic_cast<const OqpskRadio*>(pan().station(firstGateway()).radio);
    if (other != nullptr && other->channel() != channel_)
        host().warnAbout({radio().path() + ".channelNumber", other->path() + ".channelNumber"},
                         text("nodes have another channel than ", other->path(),
                              ", so they cannot hear each other"));
}

std::size_t CsmaMac::capacity(Access /*access*/) const {
    return std::max(longestFrame(MacFrame::kMaxSize, {}), kLongAddressOverhead) -
           kLongAddressOverhead;
}

void CsmaMac::requireFit(std::size_t payloadSize, Access /*access*/,
                         std::vector<std::string> culprits) const {
    const std::size_t size = payloadSize + kLongAddressOverhead;
    requireFrameSize(size, MacFrame::kMaxSize, "IEEE 802.15.4", culprits);
    radio().requireWithinDwellTime(size, {}, std::move(culprits));
}

// All tries of the longest frame, on a channel that is clear at each first assessment.
Time CsmaMac::cycle() const {
    const Time oneTry =
        (kCsmaBackoffUnit * (1 << minExponent_)) + airtime(MacFrame::kMaxSize) + kCsmaAckWait;
    return processingTime_ + (oneTry * (maxRetries_ + 1));
}

void CsmaMac::visitHeldItems(const ItemVisitor& visit) const {
    for (const QueuedFrame& queued : queue_) queued.payload->visitItems(kBroadcast, visit);
}

std::shared_ptr<const ListenPlan> CsmaMac::plan() const {
    return std::make_shared<ConstantPlan>(channel_);
}

void CsmaMac::onDataRequest(QueuedFrame queued) {
    auto frame = makeFrame(queued.payload, address(), queued.destination);
    frame->version = kVersion2006;
    frame->sequence = sequence_++;
    frame->extendedSource = longAddressOf(address());
    if (queued.destination != kBroadcast) {
        frame->extendedDestination = longAddressOf(queued.destination);
        frame->ackRequest = true;
    }
    queued.frame = std::move(frame);
    if (enqueue(queue_, std::move(queued)) && step_ == Step::Idle) serveNext();
}

void CsmaMac::await(Step step, Time delay) {
    step_ = step;
    next_.setAfter(delay);
}

void CsmaMac::onTimer() {
    if (step_ == Step::Backoff)
        assess();
    else if (step_ == Step::Turnaround)
        sendFrame();
    else if (step_ == Step::Ack)
        onMissingAck();
    else
        endService(SendStatus::Sent);
}

void CsmaMac::serveNext() {
    queue_.serveFront();
    retries_ = 0;
    beginTry(processingTime_);
}

void CsmaMac::beginTry(Time delay) {
    backoffs_ = 0;
    backOff(delay);
}

void CsmaMac::backOff(Time delay) {
    const int exponent = std::min(minExponent_ + backoffs_, maxExponent_);
    await(Step::Backoff, delay + (kCsmaBackoffUnit * rng().below(1U << exponent)));
}

// The radio first completes an acknowledgement, or what it began before a short outage.
void CsmaMac::assess() {
    if (const Time free = std::max({ackEnd_, sendsUntil(), assessedAt_}); free > now()) {
        await(Step::Backoff, free - now());
        return;
    }
    step_ = Step::Assessment;
    assessedAt_ = now() + kCsmaAssessment;
    send<CadRequest>(lower_, channel_, kCsmaAssessment);
}

// A frame that was too weak to be sensed may have arrived meanwhile, and its ACK goes first.
void CsmaMac::onAssessment(bool busy) {
    if (step_ != Step::Assessment || now() < assessedAt_) return;
    if (!busy && now() >= ackEnd_) {
        await(Step::Turnaround, kCsmaTurnaround);
        return;
    }
    emit(busySignal_);
    if (++backoffs_ > maxBackoffs_)
        endService(SendStatus::ChannelBusy);
    else
        backOff({});
}

void CsmaMac::sendFrame() {
    const MacFramePtr& frame = queue_.front().frame;
    const Time wait = frame->wantsAck() ? kCsmaAckWait : Time{0};
    transmit(frame, channel_, wait);
    await(frame->wantsAck() ? Step::Ack : Step::EndOfFrame, airtime(frame->size()) + wait);
}

void CsmaMac::onMissingAck() {
    if (retries_++ == maxRetries_) {
        endService(SendStatus::NoAck);
        return;
    }
    emit(retrySignal_);
    beginTry({});
}

void CsmaMac::endService(SendStatus status) {
    next_.cancel();
    step_ = Step::Idle;
    emit(failureSignal_, status == SendStatus::ChannelBusy ? 1 : 0);
    confirm(queue_.pop(), status);
    if (!queue_.empty()) serveNext();
}

void CsmaMac::onFrame(const Reception& reception) {
    auto frame = exactly<MacFrame>(reception.frame);
    if (!frame) return;
    if (frame->type == MacFrame::Type::Ack) {
        if (step_ == Step::Ack && frame->sequence == queue_.front().frame->sequence)
            endService(SendStatus::Acknowledged);
        return;
    }
    // The radio has already turned round to send.
    if (step_ == Step::Turnaround || ack_.running() || isSending()) {
        drop(*frame, Loss::NotListening, address());
        return;
    }
    if (frame->wantsAck()) {
        ackSequence_ = frame->sequence;
        ack_.setAfter(kCsmaTurnaround);
        ackEnd_ = ack_.due() + airtime(MacFrame::kAckSize);
        // A retry is the same object. Sequence numbers would mistake one new frame in 256 for it.
        if (std::exchange(lastAccepted_[frame->source], frame) == frame) {
            emit(duplicateSignal_);
            return;
        }
    }
    send<DataIndication>(upper_, std::move(frame));
}

void CsmaMac::sendAck() {
    auto ack = pool::makeShared<MacFrame>();
    ack->type = MacFrame::Type::Ack;
    ack->version = kVersion2006;
    ack->sequence = ackSequence_;
    transmit(std::move(ack), channel_);
}

void CsmaMac::clear() {
    next_.cancel();
    ack_.cancel();
    step_ = Step::Idle;
    lastAccepted_.clear();
    dropAll(queue_, SendStatus::LinkDown);
}

}  // namespace loraicn
