// SPDX-License-Identifier: MIT
#include "core/kernel/Registry.h"

#include <map>

namespace loraicn {
namespace {

/// Filled while the program loads, and only read afterwards.
std::map<std::string, ComponentFactory>& factories() {
    static std::map<std::string, ComponentFactory> table;
    return table;
}

}  // namespace

bool registerComponent(const char* name, ComponentFactory factory) noexcept {
    return factories().emplace(name, factory).second;
}

std::unique_ptr<Component> createComponent(const std::string& name, Host& host) {
    const auto found = factories().find(name);
    if (found == factories().end())
        throw ParameterError({}, text("no C++ class is registered with LORAICN_COMPONENT(", name,
                                      "); add one and run make"));
    return found->second(host);
}

}  // namespace loraicn
