// SPDX-License-Identifier: MIT
#pragma once

#include <omnetpp.h>

#include <memory>
#include <string>
#include <vector>

#include "core/kernel/Host.h"

namespace loraicn::opp {

class Adapter;

omnetpp::SimTime toSimTime(Time time);
Time fromSimTime(const omnetpp::SimTime& time);

/// The host contract, kept by an OMNeT++ simple module.
class ModuleHost final : public Host {
public:
    ModuleHost(omnetpp::cSimpleModule& module, Rng& rng);
    ~ModuleHost() override;
    ModuleHost(const ModuleHost&) = delete;
    ModuleHost& operator=(const ModuleHost&) = delete;

    omnetpp::cSimpleModule& module() const { return module_; }
    Port portOf(const omnetpp::cGate& input) const;
    /// Runs the function behind a self-message that addTimer() made.
    static void fire(omnetpp::cMessage& timer);

    std::string path() const override { return module_.getFullPath(); }
    Value parameter(const std::string& name) override;
    std::function<double()> sampler(const std::string& name) override;
    Rng& rng() override { return rng_; }
    Component* find(const std::string& path) override;

    Time resolution() const override;
    Time warmupPeriod() const override { return fromSimTime(simulation_.getWarmupPeriod()); }
    bool willBeStopped() const override;
    TimerId addTimer(const char* name, Priority priority, std::function<void()> fire) override;
    void schedule(TimerId timer, Time at) override;
    void cancel(TimerId timer) override;
    void endRun() override { module_.endSimulation(); }

    std::vector<Port> ports(const std::string& gate) override;
    void send(Port port, MessagePtr message) override;

    Signal signal(const std::string& name) override;
    void emit(Signal signal, double value) override {
        module_.emit(static_cast<omnetpp::simsignal_t>(signal), value);
    }
    void recordScalar(const std::string& name, double value, const char* unit) override;
    VectorId addVector(const std::string& name) override;
    void recordInVector(VectorId vector, double value) override;

    void warn(const std::string& message) override;
    void log(const std::string& line) override;

private:
    class Alarm;
    struct Gates {
        std::string name;
        omnetpp::cGate* input;
        omnetpp::cGate* output;
        bool isExplored = false;
        Adapter* receiver = nullptr;  ///< If the output leads to a component, and past no channel.
        Port receiverPort{};
    };

    void findPorts();
    static void explore(Gates& gates);

    omnetpp::cSimpleModule& module_;
    omnetpp::cSimulation& simulation_;
    omnetpp::cEnvir& environment_;
    Rng& rng_;
    std::vector<Gates> ports_;
    std::vector<Alarm*> timers_;
    std::vector<std::unique_ptr<omnetpp::cOutVector>> vectors_;
};

}  // namespace loraicn::opp
