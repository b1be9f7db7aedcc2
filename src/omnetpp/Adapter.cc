// SPDX-License-Identifier: MIT
#include "omnetpp/Adapter.h"

#include <typeinfo>

#include "core/kernel/Registry.h"
#include "omnetpp/ContextRng.h"
#include "omnetpp/Envelope.h"

namespace loraicn::opp {

Define_Module(Adapter);  // NOLINT

namespace {

using omnetpp::cConfigOption;

Register_PerRunConfigOption(  // NOLINT
    kSetUpOnly, "loraicn-set-up-only", CFG_BOOL, "false",
    "Ends the run before its first event, so that it only shows errors and warnings.");

}  // namespace

int (*Adapter::foreignStages)() = nullptr;

Adapter::~Adapter() { ready_ = false; }

// OMNeT++ evaluates parameters before it initialises a module, so the stream is made on demand.
StreamRng& Adapter::ownRng() const {
    if (!rng_) rng_ = std::make_unique<StreamRng>(streamOf(*this));
    return *rng_;
}

// When one module reads a volatile parameter of another, the draw is the reader's.
omnetpp::cRNG* Adapter::getRNG(int /*index*/) const {
    const omnetpp::cComponent* context = getSimulation()->getContext();
    if (ContextRng::isPlainCompound(context)) return context->getRNG(0);
    const auto* reader = dynamic_cast<const Adapter*>(context);
    return &(reader == nullptr ? this : reader)->ownRng();
}

void Adapter::initialize(int stage) {
    if (abandoned_) return;
    courier().catchUp();
    try {
        if (stage == 0) {
            courier().prepare();
            const omnetpp::cProperty* name = getProperties()->get("component");
            if (name == nullptr)
                throw ParameterError({}, "its NED type has no @component property");
            host_ = std::make_unique<ModuleHost>(*this, stream());
            component_ = createComponent(name->getValue(""), *host_);
        } else if (stage >= firstSetUpStage()) {
            (component_.get()->*kSetUpStages.at(stage - firstSetUpStage()))();
        }
        ready_ = stage + 1 == numInitStages();
        if (ready_ && omnetpp::getEnvir()->getConfig()->getAsBool(kSetUpOnly)) {
            ready_ = false;
            endBeforeFirstEvent("The network is set up");
        }
    } catch (const Unschedulable& error) {
        abandonRun(error.what());
    } catch (const ParameterError& error) {
        throw omnetpp::cRuntimeError(this, "%s", error.what());
    }
}

void Adapter::abandonRun(const std::string& reason) {
    EV_WARN << "This run is unschedulable: " << reason << '\n';
    omnetpp::cSimulation& simulation = *getSimulation();
    simulation.getSystemModule()->recordScalar("unschedulable", 1);
    for (int id = 0; id <= simulation.getLastComponentId(); ++id) {
        if (auto* adapter = dynamic_cast<Adapter*>(simulation.getComponent(id))) {
            adapter->abandoned_ = true;
            adapter->ready_ = false;
        }
    }
    endBeforeFirstEvent("Unschedulable: " + reason);
}

// A run cannot end while it is being initialised, so an event ahead of all others ends it.
void Adapter::endBeforeFirstEvent(const std::string& reason) {
    auto* end = new omnetpp::cMessage(reason.c_str());
    end->setSchedulingPriority(abandoned_ ? -2 : -1);
    scheduleAt(0, end);
}

void Adapter::handleMessage(omnetpp::cMessage* message) {
    if (!ready_) {
        const std::string reason = std::unique_ptr<omnetpp::cMessage>(message)->getName();
        throw omnetpp::cTerminationException("%s", reason.c_str());
    }
    courier().during([&] {
        if (message->isSelfMessage()) return ModuleHost::fire(*message);
        const Port port = portOf(*message->getArrivalGate());
        if (typeid(*message) != typeid(Envelope))
            return receive(port, std::make_unique<ForeignMessage>(message));
        receive(port, std::unique_ptr<Envelope>(static_cast<Envelope*>(message))->open());
    });
}

void Adapter::forEachChild(omnetpp::cVisitor* visitor) {
    if (ready_ && hasGUI()) {
        courier().catchUp();
        state_.capture("state", *component_);
        state_.forEachChild(visitor);
    }
    cSimpleModule::forEachChild(visitor);
}

std::string Adapter::str() const {
    if (!ready_) return "";
    courier().catchUp();
    return component_->label();
}

void Adapter::refreshDisplay() const {
    // At the top level the label would run into the picture; the network's view shows it there.
    if (getParentModule() == getSimulation()->getSystemModule()) return;
    getDisplayString().setTagArg("t", 0, str().c_str());
    getDisplayString().setTagArg("t", 1, "r");
}

void Adapter::finish() {
    courier().catchUp();
    if (ready_) component_->finish();
}

// OMNeT++ would parse two options as expressions for each parameter, only to record none.
void Adapter::recordParameters() {
    const omnetpp::cConfiguration& options = *omnetpp::getEnvir()->getConfig();
    const std::string start = getFullPath() + '.';
    for (int number = 0; number < getNumParams(); ++number) {
        const std::string path = start + par(number).getName();
        const char* recording = options.getPerObjectConfigValue(path.c_str(), "param-recording");
        if (recording == nullptr || std::string_view(recording) != "false" ||
            options.getPerObjectConfigValue(path.c_str(), "param-record-as-scalar") != nullptr)
            return cSimpleModule::recordParameters();
    }
    omnetpp::getEnvir()->recordComponentType(this);
}

}  // namespace loraicn::opp
