// SPDX-License-Identifier: MIT
#pragma once

#include <memory>

#include "core/kernel/Fields.h"

namespace loraicn {

/// What one component sends to another through a port. Derive from MessageOf.
class Message : public Inspectable {
public:
    /// This message as a `Kind`, or null if it is another.
    template <class Kind>
    Kind* as() {
        return kind_ == &Kind::kTag ? static_cast<Kind*>(this) : nullptr;
    }

protected:
    explicit Message(const void* kind) : kind_(kind) {}

private:
    const void* kind_;
};

/// Gives each message class a tag, which is far cheaper to compare than a dynamic_cast.
template <class Kind>
class MessageOf : public Message {
public:
    static constexpr char kTag = 0;

private:
    friend Kind;
    MessageOf() : Message(&kTag) {}
};

using MessagePtr = std::unique_ptr<Message>;

}  // namespace loraicn
