// SPDX-License-Identifier: MIT
#include "core/mac/Acknowledger.h"

#include <algorithm>

namespace loraicn {
namespace {
constexpr int kTurnaroundTime = 12;  // aTurnaroundTime, in symbols
/// On LoRa, openDSME acknowledges a long frame late, and so waits this many symbols itself.
constexpr int kWaitOfOpenDsme = 117;
/// Frames from ever new addresses must not fill the memory.
constexpr std::size_t kMaxRemembered = 1 << 14;
}  // namespace

[[gnu::noinline]] Time Acknowledger::findAckWait(DataRate rate) const {
    const Time symbol = mac_.pan().superframes().symbol;
    return (2 * mac_.radio().lead()) +
           std::max(
               symbol * std::max(waitSymbols_, mac_.pan().followsOpenDsme() ? kWaitOfOpenDsme : 0),
               (symbol * (kTurnaroundTime + 1)) + mac_.airtime(MacFrame::kAckSize, rate));
}

bool Acknowledger::accept(const MacFramePtr& frame, const PhyMode& mode, Time end) {
    if (!frame->wantsAck()) return true;
    if (!owesAck() && mode.channel != kNoChannel) {
        sequence_ = frame->sequence;
        mode_ = mode;
        turnaround_.setAt(
            std::max(host_.now(), end + (mac_.pan().superframes().symbol * kTurnaroundTime)));
        ackEnd_ = turnaround_.due() + mac_.airtime(MacFrame::kAckSize, mode.rate);
    }
    const std::uint32_t key =
        (2U * frame->source) + (mode.channel == mac_.pan().commonChannel() ? 1 : 0);
    if (lastAccepted_.size() > kMaxRemembered) lastAccepted_.clear();
    // The sequence number alone would mistake one new frame in 256 for a repeat.
    const MacFramePtr last = std::exchange(lastAccepted_[key], frame);
    const bool repeat = last == frame || (last && last->sequence == frame->sequence &&
                                          last->encode() == frame->encode());
    if (repeat) host_.emit(duplicateSignal_, 1);
    return !repeat;
}

void Acknowledger::sendAck() {
    // A frame of its own may have started at the very instant at which the other one ended.
    if (mac_.isSending()) return;
    if (!mac_.mayTransmit(mode_, MacFrame::kAckSize)) {
        mac_.noteDutyCycleSkip();
        return;
    }
    auto ack = pool::makeShared<MacFrame>();
    ack->type = MacFrame::Type::Ack;
    ack->sequence = sequence_;
    mac_.transmit(std::move(ack), mode_);
}

}  // namespace loraicn
