// SPDX-License-Identifier: MIT
#pragma once

#include <unordered_map>

#include "core/kernel/Timer.h"
#include "core/mac/Mac.h"

namespace loraicn {

/// Acknowledges frames, filters repeated ones, and knows how long a sender waits.
class Acknowledger {
public:
    Acknowledger(Host& host, Mac& mac) : host_(host), mac_(mac) {}

    /// Acknowledges a frame that asks for it. False if it repeats the sender's last one.
    bool accept(const MacFramePtr& frame, const PhyMode& mode, Time end);
    bool owesAck() const { return host_.now() < ackEnd_; }
    /// From the end of a frame.
    Time ackWait(DataRate rate) const {
        if (wait_.first != rate) wait_ = {rate, findAckWait(rate)};
        return wait_.second;
    }
    void reset() {
        turnaround_.cancel();
        lastAccepted_.clear();
    }

private:
    Time findAckWait(DataRate rate) const;
    void sendAck();

    Host& host_;
    Mac& mac_;
    const int waitSymbols_ = Parameters(host_).integer("ackWaitSymbols");
    const Signal duplicateSignal_ = host_.signal("duplicateFrame");

    /// By sender and channel, since the CAP and the GTS each have a frame in service.
    std::unordered_map<std::uint32_t, MacFramePtr> lastAccepted_;
    mutable std::pair<std::optional<DataRate>, Time> wait_;  ///< The latest answer of ackWait().
    std::uint8_t sequence_ = 0;
    PhyMode mode_ = kNoChannel;
    Time ackEnd_{};
    Timer turnaround_{host_, "ACK turnaround", [this] { sendAck(); }};
};

}  // namespace loraicn
