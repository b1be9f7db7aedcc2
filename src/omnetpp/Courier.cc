// SPDX-License-Identifier: MIT
#include "omnetpp/Courier.h"

#include "omnetpp/Adapter.h"

namespace loraicn::opp {

Courier& courier() {
    static Courier theOne;
    return theOne;
}

void Courier::prepare() {
    simulation_ = omnetpp::getSimulation();
    isRecorded_ =
        simulation_->getFingerprintCalculator() != nullptr ||
        omnetpp::getEnvir()->getConfig()->getAsBool(omnetpp::cConfigOption::get("record-eventlog"));
}

void Courier::catchUp() {
    present_ = {.time = fromSimTime(omnetpp::simTime()),
                .loggedFrom = omnetpp::getEnvir()->isLoggingEnabled() ? Time{0} : kNever};
}

// The context stays with a receiver that throws, so that OMNeT++ names it in the error.
void Courier::deliverAll() {
    omnetpp::cComponent* owner = simulation_->getContext();
    while (!waiting_.empty()) {
        const auto [receiver, message, port, order] = waiting_.pop();
        simulation_->setContext(receiver);
        receiver->receive(port, MessagePtr(message));
    }
    simulation_->setContext(owner);
}

}  // namespace loraicn::opp
