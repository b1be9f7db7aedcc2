// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/kernel/Component.h"

/// A host for unit tests. It needs no NED file, and its clock moves only when the test says so.
///
///     TestNetwork network;
///     network.add("ledger", "Ledger", ledgerSettings());
///     TestHost& host = network.add("forwarder", "Forwarder", forwarderSettings());
///     const Port face = host.open("face");
///     network.setUp();
///     host.deliver<FaceMessage>(face, Interest{Name::fromUri("/a")}, Item{});
///     network.runFor(5s);
///     EXPECT_EQ(host.take<FaceMessage>(face).size(), 1U);
namespace loraicn::test {

using namespace std::chrono_literals;

/// A parameter's value as a test writes it: in the unit of its NED declaration, or as a duration.
struct Setting {
    Setting(bool flag) : value(flag) {}
    Setting(int number) : value(std::int64_t{number}) {}
    Setting(double number) : value(number) {}
    Setting(const char* words) : value(std::string(words)) {}
    Setting(std::string words) : value(std::move(words)) {}
    template <class Count, class Unit>
    Setting(std::chrono::duration<Count, Unit> time) : value(secondsOf(time)) {}

    static double secondsOf(Time time);

    Value value;
};

using Settings = std::map<std::string, Setting>;

/// `base` with some values replaced. A name that it lacks is refused, as it would set nothing.
Settings with(Settings base, const Settings& changes);

/// Whether a test acts before or after the events that are due at the same instant.
enum class Order : std::uint8_t { Before, After };

template <class Kind>
struct Stamped {
    Time at;
    Kind value;
};

class TestNetwork;

/// The host of one component. It keeps what that sends, emits, records, logs and warns of.
class TestHost final : public Host {
public:
    using Factory = std::function<std::unique_ptr<Component>(Host&)>;

    TestHost(TestNetwork& network, const std::string& path, Factory factory, Settings settings);

    /// The component, once the network is set up.
    template <class Role = Component>
    Role& component() const {
        return dynamic_cast<Role&>(built());
    }

    /// Adds a port to a gate. The test is at its other end, unless TestNetwork::wire made it.
    Port open(const std::string& gate);
    /// Hands the component a message at once, and then runs the events of this instant.
    void deliver(Port port, MessagePtr message);
    template <class Kind, class... Arguments>
    void deliver(Port port, Arguments&&... arguments) {
        deliver(port, std::make_unique<Kind>(std::forward<Arguments>(arguments)...));
    }
    /// Removes the messages of one kind that have left by an open port, and returns them.
    template <class Kind>
    std::vector<Stamped<Kind>> take(Port port) {
        std::vector<Stamped<Kind>> taken;
        for (Stamped<MessagePtr>& sent : ends_.at(static_cast<std::size_t>(port)).outbox) {
            if (!sent.value || sent.value->as<Kind>() == nullptr) continue;
            taken.push_back({sent.at, std::move(*sent.value->as<Kind>())});
            sent.value.reset();
        }
        return taken;
    }

    /// A signal that the component has never asked for is refused, so that a misspelt name cannot
    /// pass for silence.
    const std::vector<Stamped<double>>& emitted(const std::string& signal) const;
    std::vector<double> values(const std::string& signal) const;
    std::vector<Time> times(const std::string& signal) const;
    int count(const std::string& signal) const { return static_cast<int>(emitted(signal).size()); }
    const std::map<std::string, double>& scalars() const { return scalars_; }
    const std::vector<std::string>& warnings() const { return warnings_; }
    const std::vector<Stamped<std::string>>& logLines() const { return logLines_; }

    std::string path() const override { return path_; }
    Value parameter(const std::string& name) override;
    std::function<double()> sampler(const std::string& name) override;
    Rng& rng() override { return rng_; }
    Component* find(const std::string& path) override;
    Time resolution() const override;
    Time warmupPeriod() const override;
    TimerId addTimer(const char* name, Priority priority, std::function<void()> fire) override;
    void schedule(TimerId timer, Time at) override;
    void cancel(TimerId timer) override;
    void endRun() override;
    std::vector<Port> ports(const std::string& gate) override;
    void send(Port port, MessagePtr message) override;
    Signal signal(const std::string& name) override;
    void emit(Signal signal, double value) override;
    void recordScalar(const std::string& name, double value, const char* unit) override;
    /// A test reads a vector as it reads a signal.
    VectorId addVector(const std::string& name) override {
        return static_cast<VectorId>(signal(name));
    }
    void recordInVector(VectorId vector, double value) override {
        emit(static_cast<Signal>(vector), value);
    }
    void warn(const std::string& message) override { warnings_.push_back(message); }
    void log(const std::string& line) override { logLines_.push_back({now(), line}); }

private:
    friend TestNetwork;

    /// Time, priority and insertion, which is the order of events.
    using Turn = std::tuple<Time, Priority, std::uint64_t>;

    struct End {
        std::string gate;
        TestHost* peer = nullptr;
        Port peerPort{};
        std::vector<Stamped<MessagePtr>> outbox = {};
    };
    struct Alarm {
        Priority priority;
        std::function<void()> fire;
        std::optional<Turn> turn = {};
    };

    Component& built() const;

    TestNetwork& network_;
    std::string path_;
    Factory factory_;
    Settings settings_;
    std::string lastRead_;
    Rng rng_;
    std::deque<End> ends_;
    std::deque<Alarm> alarms_;
    std::deque<std::pair<std::string, std::vector<Stamped<double>>>> signals_;
    std::map<std::string, double> scalars_;
    std::vector<std::string> warnings_;
    std::vector<Stamped<std::string>> logLines_;
    std::unique_ptr<Component> component_;
};

/// A few components, their wires and their clock. It keeps the host contract of
/// docs/architecture.md with a queue of its own, so a fault of the embedded host cannot hide here.
class TestNetwork {
public:
    struct Options {
        Time resolution{1};
        Time warmupPeriod{};
        std::uint64_t seedSet = 0;
    };

    TestNetwork() = default;
    explicit TestNetwork(Options options) : options_(options) {}
    TestNetwork(const TestNetwork&) = delete;
    TestNetwork& operator=(const TestNetwork&) = delete;

    /// Adds a class of LORAICN_COMPONENT at a path below the root, such as "gateway.mac".
    TestHost& add(const std::string& path, const std::string& className, Settings settings = {});
    /// Adds a class that need not be registered. Its constructor gets the host and `arguments`.
    template <class Class, class... Arguments>
    TestHost& add(const std::string& path, Settings settings = {}, const Arguments&... arguments) {
        return hosts_.emplace_back(
            *this, path, [=](Host& host) { return std::make_unique<Class>(host, arguments...); },
            std::move(settings));
    }
    static void wire(TestHost& one, const std::string& gate, TestHost& other,
                     const std::string& otherGate);

    /// Takes the components through the four stages, and runs the events of time zero.
    void setUp();
    void finish();

    Time now() const { return present_.time; }
    /// Whether a component has ended the run. The clock stands still from then on.
    bool ended() const { return ended_; }
    /// Moves the clock. With Order::Before, the events of that very instant are left waiting.
    void runUntil(Time time, Order order = Order::After);
    void runFor(Time span) { runUntil(now() + span); }
    /// Runs the next event, if it is due now. This lets a test act between two of one instant.
    bool step();
    /// Runs what is due now.
    void settle() { runUntil(now()); }
    /// Inserts an event of the test's own, which takes its turn as a timer does.
    void at(Time time, std::function<void()> action);

private:
    friend TestHost;

    TestHost::Turn insert(Time time, Priority priority, std::function<void()> action);

    Options options_;
    Present present_{.loggedFrom = {}};
    bool ended_ = false;
    std::uint64_t inserted_ = 0;
    std::map<TestHost::Turn, std::function<void()>> events_;
    std::deque<TestHost> hosts_;
};

}  // namespace loraicn::test
