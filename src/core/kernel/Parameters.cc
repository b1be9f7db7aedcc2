// SPDX-License-Identifier: MIT
#include "core/kernel/Parameters.h"

#include <cmath>

namespace loraicn {
namespace {

template <class Number>
Number within(const std::string& name, Number value, Number low, Number high, bool bounded) {
    if (value >= low && value <= high) return value;
    const std::string range = bounded ? text("from ", low, " to ", high) : text("at least ", low);
    throw ParameterError({name}, text(name, " is ", value, ", but must be ", range));
}

Time checkedTime(const std::string& name, double seconds, Time tick) {
    try {
        return fromSeconds(within(name, seconds, 0.0, Parameters::kInfinity, false), tick);
    } catch (const std::overflow_error& error) {
        throw ParameterError({name}, text(name, " is ", seconds, " s: ", error.what()));
    }
}

}  // namespace

bool Parameters::flag(const std::string& name) const {
    return std::get<bool>(host_.parameter(name));
}

std::string Parameters::string(const std::string& name) const {
    return std::get<std::string>(host_.parameter(name));
}

int Parameters::integer(const std::string& name, int low, int high) const {
    const auto value = std::get<std::int64_t>(host_.parameter(name));
    return static_cast<int>(
        within<std::int64_t>(name, value, low, high, high != kMaxInt || value > high));
}

double Parameters::real(const std::string& name, double low, double high) const {
    return within(name, std::get<double>(host_.parameter(name)), low, high, high != kInfinity);
}

double Parameters::realOr(const std::string& name, double fallback) const {
    const double value = std::get<double>(host_.parameter(name));
    return std::isnan(value) ? fallback : value;
}

Time Parameters::duration(const std::string& name) const {
    return checkedTime(name, real(name, 0), host_.resolution());
}

Time Parameters::period(const std::string& name) const {
    const Time value = duration(name);
    if (value == Time{0}) throw ParameterError({name}, name + " must be longer than 0 s");
    return value;
}

std::function<Time()> Parameters::durations(const std::string& name) const {
    return [name, &host = host_, draw = host_.sampler(name), tick = host_.resolution()] {
        try {
            return checkedTime(name, draw(), tick);
        } catch (const ParameterError& error) {
            throw ParameterError({name}, text(error.what(), " (drawn for ", host.path(), " at ",
                                              toSeconds(host.now()), " s)"));
        }
    };
}

}  // namespace loraicn
