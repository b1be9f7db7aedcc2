// SPDX-License-Identifier: MIT
#pragma once

#include <string>
#include <string_view>

#include "core/kernel/Text.h"

namespace loraicn {

/// The visitor to which packets and tables describe themselves, for an inspector.
class Fields {
public:
    virtual ~Fields() = default;

    template <class... Parts>
    void add(std::string_view name, const Parts&... value) {
        field(name, text(value...));
    }

    /// Nests what `describe` adds under one heading.
    template <class Describe>
    void group(std::string_view name, const std::string& summary, const Describe& describe) {
        open(name, summary);
        describe();
        close();
    }

private:
    virtual void field(std::string_view name, const std::string& value) = 0;
    virtual void open(std::string_view name, const std::string& summary) = 0;
    virtual void close() = 0;
};

/// Anything that a user may look at. Hosts call these only while someone does.
class Inspectable {
public:
    virtual ~Inspectable() = default;

    /// A few words. A packet's label starts with its kind: "Interest /007/seq=3".
    virtual std::string label() const { return {}; }
    virtual void describe(Fields& /*fields*/) const {}

    friend std::ostream& operator<<(std::ostream& out, const Inspectable& thing) {
        return out << thing.label();
    }
};

}  // namespace loraicn
