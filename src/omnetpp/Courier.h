// SPDX-License-Identifier: MIT
#pragma once

#include <omnetpp.h>

#include "core/kernel/MessageQueue.h"

namespace loraicn::opp {

class Adapter;

/// Takes the messages of one instant from component to component, within one event of OMNeT++.
///
/// It does so only in express mode, and only if no event log or fingerprint is recorded. Otherwise
/// each message is an event, so that Qtenv shows every hop. The order is the same either way.
class Courier {
public:
    /// Reads the options of a new run.
    void prepare();

    /// The components see the time here. Call catchUp() before entering one from OMNeT++.
    const Present& present() const { return present_; }
    void catchUp();

    /// Runs `handler`, and then delivers what that has sent, and so on.
    template <class Handler>
    void during(const Handler& handler) {
        catchUp();
        isOut_ = !isRecorded_ && omnetpp::getEnvir()->isExpressMode();
        try {
            handler();
            deliverAll();
        } catch (...) {
            isOut_ = false;
            waiting_.clear();
            throw;
        }
        isOut_ = false;
    }

    /// False if the message has to be an event. So it has if an older event of this instant is
    /// still to come, which it would overtake.
    bool isAvailable() const {
        if (!isOut_) return false;
        const omnetpp::cEvent* next = simulation_->getFES()->peekFirst();
        return next == nullptr || next->getArrivalTime() > simulation_->getSimTime() ||
               next->getSchedulingPriority() > 0;
    }
    void take(Adapter& receiver, Port port, MessagePtr message) {
        waiting_.push(receiver, port, std::move(message));
    }

private:
    void deliverAll();

    omnetpp::cSimulation* simulation_ = nullptr;
    Present present_;
    MessageQueue<Adapter> waiting_;
    bool isRecorded_ = false;
    bool isOut_ = false;
};

/// A process of OMNeT++ runs one simulation at a time.
Courier& courier();

}  // namespace loraicn::opp
