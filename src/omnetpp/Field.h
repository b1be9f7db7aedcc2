// SPDX-License-Identifier: MIT
#pragma once

#include <omnetpp.h>

#include <memory>
#include <string>
#include <vector>

#include "core/kernel/Fields.h"

namespace loraicn::opp {

/// What something has said about itself, as a tree that Qtenv can inspect.
///
/// An open inspector keeps pointers into the tree, so nodes are reused and never freed.
class Field : public omnetpp::cObject {
public:
    void capture(const std::string& name, const Inspectable& subject);

    int size() const { return static_cast<int>(used_); }
    const Field* at(int index) const { return children_.at(index).get(); }

    const char* getName() const override { return name_.c_str(); }
    std::string str() const override { return value_; }
    void forEachChild(omnetpp::cVisitor* visitor) override;

private:
    class Recorder;

    Field& append(std::string_view name, const std::string& value);

    std::string name_;
    std::string value_;
    std::vector<std::unique_ptr<Field>> children_;
    std::size_t used_ = 0;
};

}  // namespace loraicn::opp
