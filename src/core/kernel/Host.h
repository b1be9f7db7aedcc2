// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "core/kernel/Message.h"
#include "core/kernel/Rng.h"
#include "core/kernel/Time.h"
#include "core/kernel/Trace.h"

namespace loraicn {

class Component;

/// A two-way connection: the NED gate `inout name`, or the pair `nameIn` and `nameOut`.
enum class Port : std::int32_t {};
enum class Signal : std::int32_t {};
enum class TimerId : std::int32_t {};
enum class VectorId : std::int32_t {};

/// Among the events of one instant, a Last timer fires after everything else.
enum class Priority : std::uint8_t { Normal, Last };

/// A parameter's value. A quantity is in the unit that its NED declaration gives.
using Value = std::variant<bool, std::int64_t, double, std::string>;

/// What components ask for at every step. Their host keeps it up to date, so they need no call.
struct Present {
    Time time{};
    Time loggedFrom = kNever;  ///< From then on, somebody reads the log or the trace.
};

/// All that one component sees of the world. Events run in order of time, priority and insertion.
class Host {
public:
    /// `present` must outlive it.
    explicit Host(const Present& present) : present_(present) {}
    virtual ~Host() = default;

    virtual std::string path() const = 0;
    virtual Value parameter(const std::string& name) = 0;
    /// Evaluates a volatile parameter anew at each call, drawing from rng().
    virtual std::function<double()> sampler(const std::string& name) = 0;
    virtual Rng& rng() = 0;
    /// The component at an OMNeT++ module path such as `^.radio` or `<root>.medium`, or null.
    virtual Component* find(const std::string& path) = 0;

    Time now() const { return present_.time; }
    virtual Time resolution() const = 0;
    virtual Time warmupPeriod() const = 0;
    /// Whether a time limit or a person will stop the run if no component ends it.
    virtual bool willBeStopped() const { return true; }
    virtual TimerId addTimer(const char* name, Priority priority, std::function<void()> fire) = 0;
    /// Replaces any earlier time of this timer.
    virtual void schedule(TimerId timer, Time at) = 0;
    virtual void cancel(TimerId timer) = 0;
    /// Ends the run once the current event is over.
    virtual void endRun() = 0;

    /// The connected ports of a gate or gate vector.
    virtual std::vector<Port> ports(const std::string& gate) = 0;
    /// Queues the message as an event of this instant; the receiver is never called directly.
    virtual void send(Port port, MessagePtr message) = 0;

    virtual Signal signal(const std::string& name) = 0;
    virtual void emit(Signal signal, double value) = 0;
    /// For a result whose name is not known when the NED file is written.
    virtual void recordScalar(const std::string& name, double value, const char* unit) = 0;
    /// Likewise, a series of values with their times. Add it before start() has returned.
    virtual VectorId addVector(const std::string& name) = 0;
    virtual void recordInVector(VectorId vector, double value) = 0;

    /// Tells the user of settings that are valid but probably not meant.
    virtual void warn(const std::string& message) = 0;
    /// Likewise, naming the parameters as a ParameterError does, so that a host can add their line.
    virtual void warnAbout(const std::vector<std::string>& /*parameters*/,
                           const std::string& message) {
        warn(message);
    }
    /// Whether anybody reads the log or the trace.
    bool logging() const { return present_.time >= present_.loggedFrom; }
    virtual void log(const std::string& line) = 0;
    /// A host that has no use for the fields of an event logs it as a sentence.
    virtual void trace(const TraceEvent& event) { log(sentenceOf(event)); }

private:
    const Present& present_;
};

}  // namespace loraicn
