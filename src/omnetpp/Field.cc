// SPDX-License-Identifier: MIT
#include "omnetpp/Field.h"

namespace loraicn::opp {

class Field::Recorder : public Fields {
public:
    explicit Recorder(Field& root) : open_{&root} {}

private:
    void field(std::string_view name, const std::string& value) override {
        open_.back()->append(name, value);
    }
    void open(std::string_view name, const std::string& summary) override {
        open_.push_back(&open_.back()->append(name, summary));
    }
    void close() override { open_.pop_back(); }

    std::vector<Field*> open_;
};

void Field::capture(const std::string& name, const Inspectable& subject) {
    name_ = name;
    value_ = subject.label();
    used_ = 0;
    Recorder recorder(*this);
    subject.describe(recorder);
}

Field& Field::append(std::string_view name, const std::string& value) {
    if (used_ == children_.size()) children_.push_back(std::make_unique<Field>());
    Field& child = *children_[used_++];
    child.name_ = name;
    child.value_ = value;
    child.used_ = 0;
    return child;
}

void Field::forEachChild(omnetpp::cVisitor* visitor) {
    for (std::size_t i = 0; i < used_; ++i)
        if (!visitor->visit(children_[i].get())) return;
}

}  // namespace loraicn::opp
