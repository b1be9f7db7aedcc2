// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <functional>

#include "core/kernel/Level.h"
#include "core/kernel/Parameters.h"
#include "core/kernel/Timer.h"
#include "core/mac/Acknowledger.h"
#include "core/mac/DeviceRandom.h"

namespace loraicn {

/// The contention access period (CAP): CSMA-CA, in which LoRa's channel activity detection (CAD)
/// is the clear channel assessment, with acknowledgements and retries. The front frame goes through
///
///     Idle --> Backoff --> Cad --clear--> Sending --> Idle
///
/// It returns to Backoff from Cad if the channel is busy or must be assessed once more, and from
/// Sending if no acknowledgement comes. While the duty cycle forbids it, it waits in Throttled, and
/// then backs off anew.
class CapAccess {
public:
    CapAccess(Host& host, Mac& mac, const Acknowledger& acknowledger);

    bool hasRoom() const { return queue_.size() - commands_ < capacity_; }
    void enqueue(QueuedFrame&& queued);
    /// Sends the frame ahead of those that wait.
    void enqueueFirst(QueuedFrame queued);

    /// The answer to a poll, which has had room while it was pending.
    void enqueueAnswer(QueuedFrame queued);
    /// The callback hears how each frame ends, unless clear() ends it.
    void observe(std::function<void(const MacFrame&, SendStatus)> callback) {
        observer_ = std::move(callback);
    }

    /// Commands have room of their own. One that finds none is left to its timeout.
    void enqueueCommand(MacFramePtr frame);

    void onCadResult(bool busy);
    void onAck(const MacFrame& ack);
    /// Drops every frame.
    void clear();
    void reseed() { random_.boot(); }

    /// The time from the start of the first CAD to the end of the wait for an acknowledgement.
    Time transactionTime(std::size_t frameSize, bool acknowledged) const;
    /// Whether an acknowledged frame fits into such a CAP.
    bool fits(std::size_t frameSize, const Superframes& superframes) const {
        return transactionTime(frameSize, true) < superframes.capLength();
    }
    const FrameQueue& queue() const { return queue_; }

private:
    enum class State : std::uint8_t { Idle, Backoff, Throttled, Cad, Sending };

    void onQueued();
    void beginFrame();
    void beginAttempt();
    void backOff();
    Time countDown(Time backoff, Time needed) const;
    void onTimer();
    void sense();
    Time cadTime() const;
    Time ccaPeriod() const;
    void onChannelBusy();
    void onNoAck();
    void finishFrame(SendStatus status);
    const MacFramePtr& inService() const { return queue_.front().frame; }
    Time symbols(int count) const { return mac_.pan().superframes().symbol * count; }

    Host& host_;
    Mac& mac_;
    const Acknowledger& acknowledger_;
    const std::size_t capacity_;
    const int maxBackoffExponent_;
    const int minBackoffExponent_;
    const int maxBackoffs_;
    const int maxRetries_;
    const int cadSymbols_;
    const int ccas_;

    Level length_{host_, "capQueueLength"};
    const Signal busySignal_ = host_.signal("channelBusy");
    const Signal retrySignal_ = host_.signal("frameRetried");

    std::function<void(const MacFrame&, SendStatus)> observer_;
    DeviceRandom random_{host_};
    FrameQueue queue_;  ///< The front frame is in service.
    State state_ = State::Idle;
    int backoffs_ = 0;
    int retries_ = 0;
    int clearCcas_ = 0;
    std::size_t commands_ = 0;
    Timer timer_{host_, "CSMA-CA", [this] { onTimer(); }};
};

}  // namespace loraicn
