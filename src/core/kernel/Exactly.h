// SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <type_traits>
#include <typeinfo>

namespace loraicn {

/// The object as a `Kind`, or null. For a final class this is what dynamic_cast gives, at a
/// twentieth of its cost.
template <class Kind, class Base>
    requires std::is_final_v<Kind>
const Kind* exactly(const Base* object) {
    return object != nullptr && typeid(*object) == typeid(Kind) ? static_cast<const Kind*>(object)
                                                                : nullptr;
}

template <class Kind, class Base>
std::shared_ptr<const Kind> exactly(std::shared_ptr<const Base> object) {
    const Kind* found = exactly<Kind>(object.get());
    if (found == nullptr) return nullptr;
    return {std::move(object), found};
}

}  // namespace loraicn
