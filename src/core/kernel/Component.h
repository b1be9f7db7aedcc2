// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/kernel/Coldly.h"
#include "core/kernel/Errors.h"
#include "core/kernel/Host.h"
#include "core/kernel/Parameters.h"

namespace loraicn {

/// The behaviour of one NED simple module.
///
/// Set-up has four stages, and every component passes one before any enters the next: the
/// constructor, connect(), configure() and start().
class Component : public Inspectable {
public:
    explicit Component(Host& host) : host_(host) {}
    Component(const Component&) = delete;
    Component& operator=(const Component&) = delete;

    /// Finds other components and registers with them.
    virtual void connect() {}
    /// Works out what depends on those registrations.
    virtual void configure() {}
    /// Sets the first timers and sends the first messages.
    virtual void start() {}
    virtual void receive(Port /*port*/, MessagePtr message) {
        throw std::logic_error(
            text(path(), " cannot handle \"", message->label(), "\": check the connections"));
    }
    /// The station's power goes off, which loses volatile state, or comes back.
    virtual void setPower(bool /*on*/) {}
    /// Emits the results that are known only at the end.
    virtual void finish() {}

    [[gnu::cold]] std::string path() const { return host_.path(); }

protected:
    Host& host() const { return host_; }
    Time now() const { return host_.now(); }
    Rng& rng() const { return host_.rng(); }
    Parameters parameters() const { return Parameters(host_); }
    [[gnu::cold]] Signal signal(const std::string& name) const { return host_.signal(name); }

    template <class Number = int>
    void emit(Signal signal, Number value = 1) const {
        host_.emit(signal, static_cast<double>(value));
    }
    void emit(Signal signal, Time value) const { host_.emit(signal, toSeconds(value)); }

    Port port(const std::string& gate) const {
        const auto ports = host_.ports(gate);
        if (ports.empty()) throw ParameterError({}, text("the gate ", gate, " is not connected"));
        return ports.front();
    }

    template <class Kind, class... Arguments>
    void send(Port port, Arguments&&... arguments) const {
        host_.send(port, std::make_unique<Kind>(std::forward<Arguments>(arguments)...));
    }

    /// The component whose path is in a string parameter. Available from connect() on.
    template <class Role>
    Role& peer(const std::string& parameter) const {
        const std::string where = parameters().string(parameter);
        if (auto* found = dynamic_cast<Role*>(host_.find(where))) return *found;
        throw ParameterError({parameter},
                             text(parameter, " is \"", where,
                                  "\", but the network has no module of the right type there"));
    }

    /// As peer(), but null if the station has no such module.
    template <class Role>
    Role* optionalPeer(const std::string& parameter) const {
        return dynamic_cast<Role*>(host_.find(parameters().string(parameter)));
    }

    /// The policy module whose path is in a string parameter, or null if the network has none
    /// there, so that the component uses its built-in policy. Available from connect() on.
    template <class Policy>
    Policy* optionalPolicy(const std::string& parameter) const {
        return host_.find(parameters().string(parameter)) == nullptr ? nullptr
                                                                     : &peer<Policy>(parameter);
    }

    /// Warns of something that only the run has shown. The text is kept with the results, so it
    /// should hold no figure: a sweep then prints it once for all of its runs.
    [[gnu::cold]] void warnOfResult(const std::string& message) const {
        host_.recordScalar("warning: " + message, 1, "");
    }

    /// The parts are put together only if someone reads the log.
    template <class... Parts>
    void log(const Parts&... parts) const {
        if (host_.logging()) [[unlikely]]
            coldly([&] { host_.log(text(parts...)); });
    }

    /// Adds the TraceEvent that `make` returns to the trace. It is called only if that is read.
    template <class Make>
    void trace(const Make& make) const {
        if (host_.logging()) [[unlikely]]
            coldly([&] { host_.trace(make()); });
    }

private:
    Host& host_;
};

/// The stages after construction, in order.
inline constexpr std::array kSetUpStages{&Component::connect, &Component::configure,
                                         &Component::start};

}  // namespace loraicn
