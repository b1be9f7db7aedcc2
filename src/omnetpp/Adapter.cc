// SPDX-License-Identifier: MIT
#include "omnetpp/Adapter.h"

#include <typeinfo>

#include "core/kernel/Registry.h"
#include "omnetpp/Envelope.h"

namespace loraicn::opp {

Define_Module(Adapter);  // NOLINT

Adapter::~Adapter() { ready_ = false; }

// OMNeT++ evaluates parameters before it initialises a module, so the stream is made on demand.
StreamRng* Adapter::getRNG(int /*index*/) const {
    if (!rng_) {
        const std::string seedSet =
            omnetpp::getEnvir()->getConfig()->substituteVariables("${seedset}");
        rng_ = std::make_unique<StreamRng>(
            Rng::forModule(static_cast<std::uint32_t>(std::stoll(seedSet)), getFullPath()));
    }
    return rng_.get();
}

void Adapter::initialize(int stage) {
    if (abandoned_) return;
    try {
        if (stage == 0) {
            const omnetpp::cProperty* name = getProperties()->get("component");
            if (name == nullptr)
                throw ParameterError({}, "its NED type has no @component property");
            host_ = std::make_unique<ModuleHost>(*this, getRNG(0)->stream());
            component_ = createComponent(name->getValue(""), *host_);
        } else {
            (component_.get()->*kSetUpStages.at(stage - 1))();
        }
        ready_ = stage + 1 == numInitStages();
    } catch (const Unschedulable& error) {
        abandonRun(error.what());
    } catch (const ParameterError& error) {
        throw omnetpp::cRuntimeError(this, "%s", error.what());
    }
}

// A run cannot end while it is being initialised, so an event ahead of all others ends it.
void Adapter::abandonRun(const char* reason) {
    EV_WARN << "This run is unschedulable: " << reason << '\n';
    omnetpp::cSimulation& simulation = *getSimulation();
    simulation.getSystemModule()->recordScalar("unschedulable", 1);
    for (int id = 0; id <= simulation.getLastComponentId(); ++id) {
        if (auto* adapter = dynamic_cast<Adapter*>(simulation.getComponent(id))) {
            adapter->abandoned_ = true;
            adapter->ready_ = false;
        }
    }
    auto* end = new omnetpp::cMessage(reason);
    end->setSchedulingPriority(-1);
    scheduleAt(0, end);
}

void Adapter::handleMessage(omnetpp::cMessage* message) {
    if (abandoned_) {
        const std::string reason = std::unique_ptr<omnetpp::cMessage>(message)->getName();
        throw omnetpp::cTerminationException("Unschedulable: %s", reason.c_str());
    }
    if (message->isSelfMessage()) {
        ModuleHost::fire(*message);
        return;
    }
    const Port port = host_->portOf(*message->getArrivalGate());
    if (typeid(*message) == typeid(Envelope)) {
        const std::unique_ptr<Envelope> envelope(static_cast<Envelope*>(message));
        component_->receive(port, envelope->open());
    } else {
        component_->receive(port, std::make_unique<ForeignMessage>(message));
    }
}

void Adapter::forEachChild(omnetpp::cVisitor* visitor) {
    if (ready_ && hasGUI()) {
        state_.capture("state", *component_);
        state_.forEachChild(visitor);
    }
    cSimpleModule::forEachChild(visitor);
}

void Adapter::refreshDisplay() const {
    // At the top level the label would run into the picture; the network's view shows it there.
    if (getParentModule() == getSimulation()->getSystemModule()) return;
    getDisplayString().setTagArg("t", 0, str().c_str());
    getDisplayString().setTagArg("t", 1, "r");
}

void Adapter::finish() {
    if (ready_) component_->finish();
}

}  // namespace loraicn::opp
