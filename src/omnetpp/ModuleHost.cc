// SPDX-License-Identifier: MIT
#include "omnetpp/ModuleHost.h"

#include <algorithm>
#include <iostream>
#include <optional>
#include <set>

#include "omnetpp/Adapter.h"
#include "omnetpp/Envelope.h"

namespace loraicn::opp {
namespace {

using omnetpp::cGate;
using omnetpp::SimTime;

constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;

/// Acts as `module` for a while. Components call each other, as the medium calls a radio, and
/// OMNeT++ wants to know on whose behalf messages are made and sent.
class ActingAs {
public:
    explicit ActingAs(omnetpp::cSimpleModule& module) {
        if (module.getSimulation()->getContext() != &module)
            switcher_.emplace(&module).methodCallSilent();
    }

private:
    std::optional<omnetpp::cMethodCallContextSwitcher> switcher_;
};

/// Our packets have no length for a channel to see, and no component looks for its bit errors.
void refuseIdleChannels(const cGate& output) {
    for (const cGate* gate = &output; gate != nullptr; gate = gate->getNextGate()) {
        const auto* delaying = dynamic_cast<const omnetpp::cDelayChannel*>(gate->getChannel());
        const auto* rated = dynamic_cast<const omnetpp::cDatarateChannel*>(gate->getChannel());
        if ((delaying != nullptr && delaying->isDisabled()) ||
            (rated != nullptr &&
             (rated->isDisabled() || rated->getDatarate() != 0 || rated->getBitErrorRate() != 0 ||
              rated->getPacketErrorRate() != 0)))
            throw ParameterError({}, "the channel at " + gate->getFullPath() +
                                         " can only delay, as it does not join two forwarders");
    }
}

}  // namespace

SimTime toSimTime(Time time) {
    const std::int64_t scale = SimTime::getScale();
    if (scale <= kNanosecondsPerSecond)
        return SimTime::fromRaw(time.count() / (kNanosecondsPerSecond / scale));
    std::int64_t raw = 0;
    if (__builtin_mul_overflow(time.count(), scale / kNanosecondsPerSecond, &raw))
        throw omnetpp::cRuntimeError("Time overflow after %g s: set simtime-resolution = ns",
                                     SimTime::getMaxTime().dbl());
    return SimTime::fromRaw(raw);
}

Time fromSimTime(const SimTime& time) {
    const std::int64_t scale = SimTime::getScale();
    if (scale == kNanosecondsPerSecond) return Time{time.raw()};
    return Time{scale < kNanosecondsPerSecond ? time.raw() * (kNanosecondsPerSecond / scale)
                                              : time.raw() / (scale / kNanosecondsPerSecond)};
}

class ModuleHost::Alarm : public omnetpp::cMessage {
public:
    Alarm(const char* name, std::function<void()> fire) : cMessage(name), fire(std::move(fire)) {}
    Alarm* dup() const override { return new Alarm(*this); }

    std::function<void()> fire;
};

ModuleHost::ModuleHost(omnetpp::cSimpleModule& module, Rng& rng)
    : Host(courier().present()),
      module_(module),
      simulation_(*module.getSimulation()),
      environment_(*omnetpp::getEnvir()),
      rng_(rng) {
    if (SimTime::getScaleExp() > omnetpp::SIMTIME_US)
        throw ParameterError(
            {}, "simtime-resolution must be us or finer, such as ns: LoRa symbols need it");
    findPorts();
}

ModuleHost::~ModuleHost() {
    for (Alarm* timer : timers_) module_.cancelAndDelete(timer);
}

void ModuleHost::findPorts() {
    for (const std::string& name : module_.getGateNames()) {
        const cGate::Type type = module_.gateType(name.c_str());
        if (type == cGate::INPUT) continue;
        const bool twoWay = type == cGate::INOUT;
        const bool isHalf = !twoWay && name.size() > 3 && name.ends_with("Out");
        const std::string port = isHalf ? name.substr(0, name.size() - 3) : name;
        const std::string input = port + (twoWay ? "$i" : "In");
        const std::string output = twoWay ? name + "$o" : name;
        const bool isVector = module_.isGateVector(name.c_str());
        for (int i = 0; i < (isVector ? module_.gateSize(name.c_str()) : 1); ++i) {
            const int index = isVector ? i : -1;
            ports_.push_back({port,
                              module_.hasGate(input.c_str(), index)
                                  ? module_.gate(input.c_str(), index)
                                  : nullptr,
                              module_.gate(output.c_str(), index)});
            if (dynamic_cast<Adapter*>(ports_.back().output->getPathEndGate()->getOwnerModule()) !=
                nullptr)
                refuseIdleChannels(*ports_.back().output);
        }
    }
}

Port ModuleHost::portOf(const cGate& input) const {
    const auto found = std::find_if(ports_.begin(), ports_.end(),
                                    [&](const Gates& gates) { return gates.input == &input; });
    return static_cast<Port>(found - ports_.begin());
}

std::vector<Port> ModuleHost::ports(const std::string& gate) {
    std::vector<Port> found;
    for (std::size_t i = 0; i < ports_.size(); ++i)
        if (ports_[i].name == gate &&
            ports_[i].output->getPathEndGate()->getOwnerModule()->isSimple() &&
            ports_[i].output->isConnected())
            found.push_back(static_cast<Port>(i));
    return found;
}

void ModuleHost::explore(Gates& gates) {
    gates.isExplored = true;
    const cGate* gate = gates.output;
    for (; gate->getNextGate() != nullptr; gate = gate->getNextGate())
        if (gate->getChannel() != nullptr) return;
    if (gate == gates.output) return;
    gates.receiver = dynamic_cast<Adapter*>(gate->getOwnerModule());
    if (gates.receiver != nullptr) gates.receiverPort = gates.receiver->portOf(*gate);
}

void ModuleHost::send(Port port, MessagePtr message) {
    Gates& gates = ports_.at(static_cast<std::size_t>(port));
    if (courier().isAvailable()) {
        if (!gates.isExplored) explore(gates);
        if (gates.receiver != nullptr)
            return courier().take(*gates.receiver, gates.receiverPort, std::move(message));
    }
    const ActingAs acting(module_);
    cGate* gate = gates.output;
    if (auto* foreign = message->as<ForeignMessage>())
        module_.send(foreign->message.release(), gate);
    else
        module_.send(new Envelope(std::move(message)), gate);
}

Value ModuleHost::parameter(const std::string& name) {
    const omnetpp::cContextSwitcher drawing(&module_);
    const omnetpp::cPar& parameter = module_.par(name.c_str());
    switch (parameter.getType()) {
        case omnetpp::cPar::BOOL:
            return parameter.boolValue();
        case omnetpp::cPar::INT:
            return std::int64_t{parameter.intValue()};
        case omnetpp::cPar::DOUBLE:
            return parameter.doubleValue();
        default:
            return parameter.stdstringValue();
    }
}

std::function<double()> ModuleHost::sampler(const std::string& name) {
    // The module in context gives the random numbers, and another component may be the caller.
    return [this, parameter = &module_.par(name.c_str())] {
        const omnetpp::cContextSwitcher drawing(&module_);
        return parameter->getType() == omnetpp::cPar::INT
                   ? static_cast<double>(parameter->intValue())
                   : parameter->doubleValue();
    };
}

Component* ModuleHost::find(const std::string& path) {
    return Adapter::componentOf(module_.findModuleByPath(path.c_str()));
}

Time ModuleHost::resolution() const { return std::max(Time{1}, fromSimTime(SimTime::fromRaw(1))); }

bool ModuleHost::willBeStopped() const {
    omnetpp::cConfiguration& options = *environment_.getConfig();
    // A run of `loraicn gui` joins a campaign, so it must end as it would there.
    return (environment_.isGUI() && options.getConfigValue("loraicn-exchange") == nullptr) ||
           std::ranges::any_of(
               std::array{"sim-time-limit", "cpu-time-limit", "real-time-limit"},
               [&](const char* limit) { return options.getConfigValue(limit) != nullptr; });
}

TimerId ModuleHost::addTimer(const char* name, Priority priority, std::function<void()> fire) {
    const ActingAs acting(module_);
    timers_.push_back(new Alarm(name, std::move(fire)));
    timers_.back()->setSchedulingPriority(static_cast<short>(priority));
    return static_cast<TimerId>(timers_.size() - 1);
}

void ModuleHost::fire(omnetpp::cMessage& timer) { static_cast<Alarm&>(timer).fire(); }

void ModuleHost::schedule(TimerId timer, Time at) {
    const ActingAs acting(module_);
    module_.rescheduleAt(toSimTime(at), timers_[static_cast<std::size_t>(timer)]);
}

void ModuleHost::cancel(TimerId timer) {
    const ActingAs acting(module_);
    module_.cancelEvent(timers_[static_cast<std::size_t>(timer)]);
}

Signal ModuleHost::signal(const std::string& name) {
    return static_cast<Signal>(omnetpp::cComponent::registerSignal(name.c_str()));
}

void ModuleHost::recordScalar(const std::string& name, double value, const char* unit) {
    module_.recordScalar(name.c_str(), value, *unit == '\0' ? nullptr : unit);
}

VectorId ModuleHost::addVector(const std::string& name) {
    const ActingAs acting(module_);
    vectors_.push_back(std::make_unique<omnetpp::cOutVector>(name.c_str()));
    return static_cast<VectorId>(vectors_.size() - 1);
}

void ModuleHost::recordInVector(VectorId vector, double value) {
    const ActingAs acting(module_);
    vectors_[static_cast<std::size_t>(vector)]->record(value);
}

void ModuleHost::warn(const std::string& message) {
    const ActingAs acting(module_);
    EV_STATICCONTEXT;
    EV_WARN << message << '\n';
    // Cmdenv shows no log in express mode. Many modules may give the same warning.
    static std::set<std::string> printed;
    if (printed.insert(message).second) std::cerr << "warning: " << message << '\n';
}

void ModuleHost::log(const std::string& line) {
    const ActingAs acting(module_);
    EV_STATICCONTEXT;
    EV_INFO << line << '\n';
}

}  // namespace loraicn::opp
