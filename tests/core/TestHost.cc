// SPDX-License-Identifier: MIT
#include "TestHost.h"

#include <stdexcept>

#include "core/kernel/Registry.h"

namespace loraicn::test {
namespace {

constexpr const char* kRootName = "net";
/// No test comes near this in one move of the clock, so it turns a hang into a failure.
constexpr int kEventBudget = 1'000'000;

}  // namespace

double Setting::secondsOf(Time time) {
    return time == kNever ? Parameters::kInfinity : toSeconds(time);
}

Settings with(Settings base, const Settings& changes) {
    for (const auto& [name, change] : changes) {
        const auto old = base.find(name);
        if (old == base.end())
            throw std::logic_error(text("the test changes ", name, ", which its settings lack"));
        Value& value = old->second.value;
        const auto* whole = std::get_if<std::int64_t>(&change.value);
        if (whole != nullptr && std::holds_alternative<double>(value))
            value = static_cast<double>(*whole);
        else
            value = change.value;
    }
    return base;
}

TestHost::TestHost(TestNetwork& network, const std::string& path, Factory factory,
                   Settings settings)
    : Host(network.present_),
      network_(network),
      path_(text(kRootName, '.', path)),
      factory_(std::move(factory)),
      settings_(std::move(settings)),
      rng_(Rng::forModule(network.options_.seedSet, path_)) {}

Component& TestHost::built() const {
    if (!component_) throw std::logic_error(path_ + " does not exist before setUp()");
    return *component_;
}

Port TestHost::open(const std::string& gate) {
    ends_.push_back({gate});
    return static_cast<Port>(ends_.size() - 1);
}

void TestHost::deliver(Port port, MessagePtr message) {
    built().receive(port, std::move(message));
    network_.settle();
}

const std::vector<Stamped<double>>& TestHost::emitted(const std::string& signal) const {
    for (const auto& [name, emissions] : signals_)
        if (name == signal) return emissions;
    throw std::logic_error(text(path_, " has no signal ", signal));
}

std::vector<double> TestHost::values(const std::string& signal) const {
    std::vector<double> values;
    for (const Stamped<double>& each : emitted(signal)) values.push_back(each.value);
    return values;
}

std::vector<Time> TestHost::times(const std::string& signal) const {
    std::vector<Time> times;
    for (const Stamped<double>& each : emitted(signal)) times.push_back(each.at);
    return times;
}

Value TestHost::parameter(const std::string& name) {
    const auto found = settings_.find(name);
    if (found == settings_.end())
        throw std::logic_error(text(path_, " reads the parameter ", name,
                                    ", which the test does not set; the shared values are in "
                                    "tests/core/Fixtures.cc"));
    lastRead_ = name;
    return found->second.value;
}

std::function<double()> TestHost::sampler(const std::string& name) {
    return [value = std::get<double>(parameter(name))] { return value; };
}

Component* TestHost::find(const std::string& path) {
    if (path.empty()) return nullptr;
    std::string where = path[0] == '.' || path[0] == '^' ? path_ : kRootName;
    for (const std::string& step : split(path, ".")) {
        if (step == "^" && where == kRootName) return nullptr;
        if (step == "^")
            where.erase(where.rfind('.'));
        else if (step != "<root>" && step != where)
            where += '.' + step;
    }
    for (const TestHost& host : network_.hosts_)
        if (host.path_ == where) return host.component_.get();
    return nullptr;
}

Time TestHost::resolution() const { return network_.options_.resolution; }
Time TestHost::warmupPeriod() const { return network_.options_.warmupPeriod; }
void TestHost::endRun() { network_.ended_ = true; }

TimerId TestHost::addTimer(const char* /*name*/, Priority priority, std::function<void()> fire) {
    alarms_.push_back({priority, std::move(fire)});
    return static_cast<TimerId>(alarms_.size() - 1);
}

void TestHost::schedule(TimerId timer, Time at) {
    cancel(timer);
    Alarm& alarm = alarms_.at(static_cast<std::size_t>(timer));
    alarm.turn = network_.insert(at, alarm.priority, alarm.fire);
}

void TestHost::cancel(TimerId timer) {
    if (const auto turn = std::exchange(alarms_.at(static_cast<std::size_t>(timer)).turn, {}))
        network_.events_.erase(*turn);
}

std::vector<Port> TestHost::ports(const std::string& gate) {
    std::vector<Port> found;
    for (std::size_t index = 0; index < ends_.size(); ++index)
        if (ends_[index].gate == gate) found.push_back(static_cast<Port>(index));
    return found;
}

void TestHost::send(Port port, MessagePtr message) {
    End& end = ends_.at(static_cast<std::size_t>(port));
    if (end.peer == nullptr) {
        end.outbox.push_back({now(), std::move(message)});
        return;
    }
    // A std::function must be copyable, so it cannot own the message directly.
    network_.at(now(), [&end, letter = std::make_shared<MessagePtr>(std::move(message))] {
        end.peer->built().receive(end.peerPort, std::move(*letter));
    });
}

Signal TestHost::signal(const std::string& name) {
    std::size_t index = 0;
    while (index < signals_.size() && signals_[index].first != name) ++index;
    if (index == signals_.size()) signals_.emplace_back().first = name;
    return static_cast<Signal>(index);
}

void TestHost::emit(Signal signal, double value) {
    signals_.at(static_cast<std::size_t>(signal)).second.push_back({now(), value});
}

void TestHost::recordScalar(const std::string& name, double value, const char* /*unit*/) {
    scalars_[name] = value;
}

TestHost& TestNetwork::add(const std::string& path, const std::string& className,
                           Settings settings) {
    return hosts_.emplace_back(
        *this, path, [className](Host& host) { return createComponent(className, host); },
        std::move(settings));
}

void TestNetwork::wire(TestHost& one, const std::string& gate, TestHost& other,
                       const std::string& otherGate) {
    const Port near = one.open(gate);
    const Port far = other.open(otherGate);
    one.ends_.at(static_cast<std::size_t>(near)) = {gate, &other, far};
    other.ends_.at(static_cast<std::size_t>(far)) = {otherGate, &one, near};
}

void TestNetwork::setUp() {
    const auto forEach = [&](const std::function<void(TestHost&)>& stage) {
        for (TestHost& host : hosts_) {
            try {
                stage(host);
            } catch (const std::bad_variant_access&) {
                throw std::logic_error(text("the test gives ", host.path_, '.', host.lastRead_,
                                            " the wrong type; write a double as 1.0"));
            }
        }
    };
    forEach([](TestHost& host) { host.component_ = host.factory_(host); });
    for (const auto stage : kSetUpStages) forEach([&](TestHost& host) { (host.built().*stage)(); });
    settle();
}

void TestNetwork::finish() {
    for (const TestHost& host : hosts_) host.built().finish();
}

TestHost::Turn TestNetwork::insert(Time time, Priority priority, std::function<void()> action) {
    if (time < present_.time)
        throw std::logic_error(text("an event was set to ", time, " at ", present_.time));
    return events_.emplace(TestHost::Turn{time, priority, inserted_++}, std::move(action))
        .first->first;
}

void TestNetwork::at(Time time, std::function<void()> action) {
    insert(time, Priority::Normal, std::move(action));
}

bool TestNetwork::step() {
    if (ended_ || events_.empty() || std::get<Time>(events_.begin()->first) > present_.time)
        return false;
    events_.extract(events_.begin()).mapped()();
    return true;
}

void TestNetwork::runUntil(Time time, Order order) {
    if (time < present_.time)
        throw std::logic_error(text("the clock cannot go from ", present_.time, " to ", time));
    for (int count = 0; !ended_ && !events_.empty(); ++count) {
        const Time next = std::get<Time>(events_.begin()->first);
        if (next > time || (next == time && order == Order::Before)) break;
        if (count == kEventBudget)
            throw std::logic_error(text("events without end at ", present_.time));
        present_.time = next;
        step();
    }
    if (!ended_) present_.time = time;
}

}  // namespace loraicn::test
