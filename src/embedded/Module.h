// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/kernel/Component.h"
#include "embedded/Definition.h"

namespace loraicn::embedded {

class Simulation;

/// One NED module, and the host of its component. A compound module has no component, but can
/// carry statistics of the signals below it.
class Module final : public Host {
public:
    /// `settings` are the values that are not constants of the definition.
    Module(Simulation& simulation, std::size_t number, Module* parent, std::string name,
           std::shared_ptr<const Definition> definition, Settings settings, Rng rng);
    /// A copy, which shares all that it can with its original.
    Module(std::size_t number, Module* parent, std::string name, const Module& original);

    /// For a copy: a value that differs from the original's.
    void override(const std::string& name, Setting setting);
    /// Once the original is connected. Its connections must stay among the modules copied with it.
    void copyConnections(const Module& original);
    /// Lets find() see a child.
    void adopt(const Module& child) { shape_->children[child.name_] = child.number_ - number_; }

    /// Valid until another module is added.
    std::span<const Statistic> statistics() const;
    Module* parent() const { return parent_; }
    const std::string& name() const { return name_; }
    /// Its place in the order of initialisation.
    std::size_t number() const { return number_; }

    /// Adds a port, or finds it: the two directions of one are connected separately.
    Port portFor(const std::string& gate, int index);
    void connect(Port port, Module& receiver, Port receiverPort);

    void construct();
    /// It stands for something outside the run: it is set up, but never started or finished.
    bool absent = false;
    Component* component() const { return component_.get(); }

    std::string path() const override;
    void appendPathTo(std::string& text) const;
    Value parameter(const std::string& name) override;
    std::function<double()> sampler(const std::string& name) override;
    Rng& rng() override { return rng_; }
    Component* find(const std::string& path) override;

    Time resolution() const override;
    Time warmupPeriod() const override;
    bool willBeStopped() const override;
    TimerId addTimer(const char* name, Priority priority, std::function<void()> fire) override;
    void schedule(TimerId timer, Time at) override;
    void cancel(TimerId timer) override;
    void endRun() override;

    std::vector<Port> ports(const std::string& gate) override;
    void send(Port port, MessagePtr message) override;

    Signal signal(const std::string& name) override;
    void emit(Signal signal, double value) override;
    void recordScalar(const std::string& name, double value, const char* unit) override;
    VectorId addVector(const std::string& name) override;
    void recordInVector(VectorId vector, double value) override;

    void warn(const std::string& message) override;
    void warnAbout(const std::vector<std::string>& parameters, const std::string& message) override;
    void log(const std::string& line) override;
    void trace(const TraceEvent& event) override;

private:
    /// What a module and its copies share.
    struct Shape {
        std::shared_ptr<const Definition> definition;
        Settings settings;
        /// By how much the number of each is above its own.
        std::map<std::string, std::size_t, std::less<>> children = {};
        std::map<std::pair<std::string, int>, Port> ports = {};
    };
    struct Connection {
        Module* receiver = nullptr;
        Port port{};
        Component* component = nullptr;  ///< The receiver's, once a message has gone there.
    };

    const Definition::Parameter& declared(const std::string& name) const;
    const Setting& setting(const std::string& name) const;
    Module* child(std::string_view name) const;
    void sendFirst(Port port, MessagePtr& message);

    // Events use the first few, which so share a cache line or two.
    Simulation& simulation_;
    std::vector<Connection> connections_;
    Rng rng_{0};

    std::size_t number_;
    Module* parent_;
    std::string name_;
    std::shared_ptr<Shape> shape_;
    std::int32_t firstStatistic_;
    Settings overrides_;
    std::unique_ptr<Component> component_;
};

}  // namespace loraicn::embedded
