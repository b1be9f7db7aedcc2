// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "core/kernel/Errors.h"
#include "core/kernel/Host.h"

namespace loraicn {

/// Reads a component's NED parameters, and throws ParameterError for a value out of range.
/// Its functions are cold, so the code of set-up is compiled quickly and for size.
class Parameters {
public:
    static constexpr int kMaxInt = std::numeric_limits<int>::max();
    static constexpr double kInfinity = std::numeric_limits<double>::infinity();

    explicit Parameters(Host& host) : host_(host) {}

    Time tick() const { return host_.resolution(); }

    [[gnu::cold]] bool flag(const std::string& name) const;
    [[gnu::cold]] std::string string(const std::string& name) const;
    [[gnu::cold]] int integer(const std::string& name, int low = 0, int high = kMaxInt) const;
    [[gnu::cold]] double real(const std::string& name, double low = -kInfinity,
                              double high = kInfinity) const;
    /// As real(), but `nan` stands for `fallback`.
    [[gnu::cold]] double realOr(const std::string& name, double fallback) const;
    /// Seconds from zero up; `inf s` is kNever.
    [[gnu::cold]] Time duration(const std::string& name) const;
    /// Seconds above zero; `inf s` is kNever.
    [[gnu::cold]] Time period(const std::string& name) const;
    /// A volatile parameter in seconds.
    std::function<Time()> durations(const std::string& name) const;

    template <class Choice>
    Choice choice(const std::string& name,
                  std::initializer_list<std::pair<std::string_view, Choice>> choices) const {
        const std::string value = string(name);
        std::string valid;
        for (const auto& [word, choice] : choices) {
            if (word == value) return choice;
            valid += text(valid.empty() ? "\"" : ", \"", word, '"');
        }
        throw ParameterError({name}, text(name, " is \"", value, "\", but must be one of ", valid));
    }

    /// A string that `parse` turns into something else, or refuses with a DecodeError.
    template <class Parse>
    auto parsed(const std::string& name, const Parse& parse) const {
        try {
            return parse(string(name));
        } catch (const DecodeError& error) {
            throw ParameterError({name}, text(name, ": ", error.what()));
        }
    }

private:
    Host& host_;
};

}  // namespace loraicn
