// SPDX-License-Identifier: MIT
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "core/kernel/Pool.h"
#include "core/kernel/Timer.h"

namespace loraicn {

/// Any number of deadlines on one timer, each with a key that tells what is due.
template <class Key>
class Deadlines {
    using Table =
        std::multimap<Time, Key, std::less<>, pool::Allocator<std::pair<const Time, Key>>>;

public:
    /// Refers to a deadline until it is due or cancelled. Empty for kNever.
    using Handle = std::optional<typename Table::iterator>;

    Deadlines(Host& host, const char* name, std::function<void(Key)> onDue)
        : host_(host), onDue_(std::move(onDue)), timer_(host, name, [this] { fire(); }) {}

    Handle add(Time at, const Key& key) {
        if (at == kNever) return {};
        if (at < timer_.due()) timer_.setAt(at);
        // Most deadlines are later than all before them.
        return table_.emplace_hint(table_.end(), at, key);
    }

    /// Leaves the timer alone: a wake-up in vain costs less than moving it each time.
    void cancel(Handle& handle) {
        if (handle) table_.erase(*handle);
        handle.reset();
    }

    auto begin() const { return table_.begin(); }
    auto end() const { return table_.end(); }

private:
    void fire() {
        while (!table_.empty() && table_.begin()->first <= host_.now())
            onDue_(std::move(table_.extract(table_.begin()).mapped()));
        if (!table_.empty()) timer_.setAt(table_.begin()->first);
    }

    Host& host_;
    std::function<void(Key)> onDue_;
    Table table_;
    Timer timer_;
};

}  // namespace loraicn
