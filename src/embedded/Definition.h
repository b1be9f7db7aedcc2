// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "embedded/Formula.h"
#include "embedded/Statistic.h"

namespace loraicn::embedded {

using Setting = std::variant<bool, std::int64_t, double, std::string, Formula>;
/// Values by the number of their parameter.
using Settings = std::vector<std::pair<std::size_t, Setting>>;

/// What is the same for all modules in one place of a network, in all runs of a sweep.
class Definition {
public:
    struct Parameter {
        std::size_t number;
        std::optional<Setting> constant;
    };
    struct Listeners {
        bool isDeclared = false;              ///< The module may emit the signal itself.
        std::vector<std::size_t> statistics;  ///< Their places among the layouts.
    };

    /// A compound module has no class. The layouts must outlive it.
    Definition(std::optional<std::string> componentClass, const std::vector<std::string>& signals,
               std::vector<const Layout*> layouts)
        : componentClass_(std::move(componentClass)), layouts_(std::move(layouts)) {
        for (const std::string& signal : signals) listeners_[signal].isDeclared = true;
        for (std::size_t place = 0; place < layouts_.size(); ++place)
            listeners_[layouts_[place]->signal].statistics.push_back(place);
    }

    void addParameter(const std::string& name, std::optional<Setting> constant) {
        parameters_.emplace(name, Parameter{parameters_.size(), std::move(constant)});
    }

    const std::optional<std::string>& componentClass() const { return componentClass_; }
    const std::vector<const Layout*>& layouts() const { return layouts_; }
    /// Null if its NED type has no such parameter.
    const Parameter* parameter(const std::string& name) const {
        const auto found = parameters_.find(name);
        return found == parameters_.end() ? nullptr : &found->second;
    }
    /// Null if it neither declares the signal nor has a statistic of it.
    const Listeners* listenersOf(const std::string& signal) const {
        const auto found = listeners_.find(signal);
        return found == listeners_.end() ? nullptr : &found->second;
    }

private:
    std::optional<std::string> componentClass_;
    std::vector<const Layout*> layouts_;
    std::unordered_map<std::string, Parameter> parameters_;
    std::unordered_map<std::string, Listeners> listeners_;
};

}  // namespace loraicn::embedded
