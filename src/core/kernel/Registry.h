// SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <string>

#include "core/kernel/Component.h"

namespace loraicn {

using ComponentFactory = std::unique_ptr<Component> (*)(Host&);

bool registerComponent(const char* name, ComponentFactory factory) noexcept;

/// Constructs the class that a NED type names in its `@component` property.
std::unique_ptr<Component> createComponent(const std::string& name, Host& host);

}  // namespace loraicn

/// Makes a class available to every host as `@component(Class)`.
#define LORAICN_COMPONENT(Class)                                                     \
    [[maybe_unused]] const bool registered##Class = ::loraicn::registerComponent(    \
        #Class, [](::loraicn::Host& host) -> std::unique_ptr<::loraicn::Component> { \
            return std::make_unique<Class>(host);                                    \
        })
