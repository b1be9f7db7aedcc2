// SPDX-License-Identifier: MIT
#pragma once

#include <vector>

#include "core/kernel/Address.h"

namespace loraicn {

/// A small value for each station of one network, found in one step. Nodes are mostly numbered from
/// 1 up, so the table has few gaps.
template <class Value, Value None = Value{}>
class ByAddress {
public:
    /// `None` for a station that has not been set.
    Value operator[](Address station) const {
        return station < values_.size() ? values_[station] : None;
    }

    void set(Address station, Value value) {
        if (station >= values_.size()) values_.resize(station + 1, None);
        values_[station] = value;
    }

private:
    std::vector<Value> values_;
};

}  // namespace loraicn
