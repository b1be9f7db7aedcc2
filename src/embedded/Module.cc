// SPDX-License-Identifier: MIT
#include "embedded/Module.h"

#include <algorithm>

#include "core/kernel/Registry.h"
#include "embedded/Simulation.h"

namespace loraicn::embedded {

Module::Module(Simulation& simulation, std::size_t number, Module* parent, std::string name,
               std::shared_ptr<const Definition> definition, Settings settings, Rng rng)
    : Host(simulation.loop().present()),
      simulation_(simulation),
      rng_(rng),
      number_(number),
      parent_(parent),
      name_(std::move(name)),
      shape_(std::make_shared<Shape>(Shape{std::move(definition), std::move(settings)})),
      firstStatistic_(simulation.recorder().add(shape_->definition->layouts())) {}

Module::Module(std::size_t number, Module* parent, std::string name, const Module& original)
    : Host(original.simulation_.loop().present()),
      simulation_(original.simulation_),
      number_(number),
      parent_(parent),
      name_(std::move(name)),
      shape_(original.shape_),
      firstStatistic_(simulation_.recorder().add(shape_->definition->layouts())) {}

std::span<const Statistic> Module::statistics() const {
    return simulation_.recorder().statistics(firstStatistic_, shape_->definition->layouts().size());
}

void Module::override(const std::string& name, Setting setting) {
    overrides_.emplace_back(declared(name).number, std::move(setting));
}

void Module::copyConnections(const Module& original) {
    connections_ = original.connections_;
    for (Connection& connection : connections_)
        if (connection.receiver != nullptr)
            connection.receiver =
                &simulation_.module(connection.receiver->number_ + (number_ - original.number_));
}

std::string Module::path() const {
    std::string path;
    appendPathTo(path);
    return path;
}

void Module::appendPathTo(std::string& text) const {
    if (parent_ != nullptr) {
        parent_->appendPathTo(text);
        text += '.';
    }
    text += name_;
}

Port Module::portFor(const std::string& gate, int index) {
    const auto [entry, isNew] =
        shape_->ports.try_emplace({gate, index}, static_cast<Port>(connections_.size()));
    if (isNew) connections_.emplace_back();
    return entry->second;
}

void Module::connect(Port port, Module& receiver, Port receiverPort) {
    connections_.at(static_cast<std::size_t>(port)) = {&receiver, receiverPort};
}

void Module::construct() {
    if (const auto& componentClass = shape_->definition->componentClass())
        component_ = createComponent(*componentClass, *this, simulation_.pluginComponents);
}

const Definition::Parameter& Module::declared(const std::string& name) const {
    const Definition::Parameter* parameter = shape_->definition->parameter(name);
    if (parameter == nullptr)
        throw ParameterError({}, text("its NED type lacks the parameter ", name));
    return *parameter;
}

const Setting& Module::setting(const std::string& name) const {
    const Definition::Parameter& parameter = declared(name);
    if (parameter.constant) return *parameter.constant;
    const Settings& shared = shape_->settings;
    for (const Settings* settings : {&overrides_, &shared})
        for (const auto& [number, setting] : *settings)
            if (number == parameter.number) return setting;
    throw std::logic_error(text(path(), " was given no value for ", name));
}

Value Module::parameter(const std::string& name) {
    return std::visit(
        [this]<class Type>(const Type& value) -> Value {
            if constexpr (std::is_same_v<Type, Formula>)
                return value(rng_, now());
            else
                return value;
        },
        setting(name));
}

std::function<double()> Module::sampler(const std::string& name) {
    if (const auto* formula = std::get_if<Formula>(&setting(name)))
        return [this, formula] { return (*formula)(rng_, now()); };
    return [value = std::get<double>(setting(name))] { return value; };
}

Module* Module::child(std::string_view name) const {
    const auto found = shape_->children.find(name);
    return found == shape_->children.end() ? nullptr : &simulation_.module(number_ + found->second);
}

// As cModule::findModuleByPath: a path is relative only if it starts with a dot or a caret.
Component* Module::find(const std::string& path) {
    if (path.empty()) return nullptr;
    Module* module = this;
    const bool isRelative = path[0] == '.' || path[0] == '^';
    while (!isRelative && module->parent_ != nullptr) module = module->parent_;
    for (std::size_t start = 0, end = 0; start < path.size(); start = end + 1) {
        end = std::min(path.find('.', start), path.size());
        const std::string_view step = std::string_view(path).substr(start, end - start);
        const bool namesRoot = start == 0 && (step == "<root>" || step == module->name_);
        if (step.empty() || namesRoot) continue;
        module = step == "^" ? module->parent_ : module->child(step);
        if (module == nullptr) return nullptr;
    }
    return module->component();
}

Time Module::resolution() const { return simulation_.options().resolution; }
Time Module::warmupPeriod() const { return simulation_.options().warmupPeriod; }

bool Module::willBeStopped() const {
    return !simulation_.unattended || simulation_.options().timeLimit != kNever;
}

TimerId Module::addTimer(const char* /*name*/, Priority priority, std::function<void()> fire) {
    return simulation_.loop().addTimer(priority, std::move(fire));
}

void Module::schedule(TimerId timer, Time at) { simulation_.loop().schedule(timer, at); }
void Module::cancel(TimerId timer) { simulation_.loop().cancel(timer); }
void Module::endRun() { simulation_.loop().stop(); }

std::vector<Port> Module::ports(const std::string& gate) {
    std::vector<Port> found;
    for (const auto& [key, port] : shape_->ports)
        if (key.first == gate && connections_[static_cast<std::size_t>(port)].receiver != nullptr)
            found.push_back(port);
    return found;
}

void Module::send(Port port, MessagePtr message) {
    const Connection& connection = connections_[static_cast<std::size_t>(port)];
    if (connection.component == nullptr) [[unlikely]]
        return sendFirst(port, message);
    simulation_.loop().post(*connection.component, connection.port, std::move(message));
}

[[gnu::noinline]] void Module::sendFirst(Port port, MessagePtr& message) {
    Connection& connection = connections_[static_cast<std::size_t>(port)];
    if (connection.receiver == nullptr)
        throw std::logic_error(path() + " sends on a gate that is not connected");
    connection.component = connection.receiver->component();
    if (connection.component == nullptr)
        throw std::logic_error("a component may not send from its constructor");
    simulation_.loop().post(*connection.component, connection.port, std::move(message));
}

Signal Module::signal(const std::string& name) {
    const Definition::Listeners* own = shape_->definition->listenersOf(name);
    if (own == nullptr || !own->isDeclared)
        throw ParameterError({}, text("its NED type lacks @signal[", name, ']'));
    std::vector<std::int32_t> statistics;
    for (Module* module = this; module != nullptr; module = module->parent_) {
        const Definition& definition = *module->shape_->definition;
        if (definition.layouts().empty()) continue;
        if (const auto* listeners = module == this ? own : definition.listenersOf(name))
            for (const std::size_t place : listeners->statistics)
                statistics.push_back(module->firstStatistic_ + static_cast<std::int32_t>(place));
    }
    return simulation_.recorder().signalFor(statistics);
}

void Module::emit(Signal signal, double value) {
    if (simulation_.loop().now() >= simulation_.options().warmupPeriod)
        simulation_.recorder().emit(signal, value);
}

void Module::recordScalar(const std::string& name, double value, const char* unit) {
    simulation_.addScalar(*this, name, value, unit);
}

VectorId Module::addVector(const std::string& name) { return simulation_.addVector(path(), name); }
void Module::recordInVector(VectorId vector, double value) {
    simulation_.recorder().record(static_cast<std::size_t>(vector), value);
}

void Module::warn(const std::string& message) { simulation_.addWarning(message); }

void Module::warnAbout(const std::vector<std::string>& parameters, const std::string& message) {
    simulation_.culpritsOfWarnings.try_emplace(message, path(), parameters);
    warn(message);
}

void Module::log(const std::string& line) { trace({.label = line}); }

void Module::trace(const TraceEvent& event) {
    if (logging()) simulation_.observer(now(), path(), event);
}

}  // namespace loraicn::embedded
