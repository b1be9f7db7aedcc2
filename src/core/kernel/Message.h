// SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <typeinfo>

#include "core/kernel/Fields.h"
#include "core/kernel/Pool.h"

namespace loraicn {

/// What one component sends to another through a port. Derive from MessageOf.
class Message : public Inspectable, public pool::Object {
public:
    /// This message as a `Kind`, or null if it is another.
    template <class Kind>
    Kind* as() {
        return kind_ == Kind::kTag ? static_cast<Kind*>(this) : nullptr;
    }

protected:
    explicit Message(const void* kind) : kind_(kind) {}

private:
    const void* kind_;
};

/// The one address that stands for a class in the whole process.
const void* tagOf(const std::type_info& kind) noexcept;

/// Gives each message class a tag, which is far cheaper to compare than a dynamic_cast.
template <class Kind>
class MessageOf : public Message {
public:
    /// Each library has its own copy of this variable, and so its own address for it. The value is
    /// therefore looked up while the library loads, which makes it the same in a plug-in and here.
    [[gnu::visibility("hidden")]] inline static const void* const kTag = tagOf(typeid(Kind));

private:
    friend Kind;
    MessageOf() : Message(kTag) {}
};

using MessagePtr = std::unique_ptr<Message>;

}  // namespace loraicn
