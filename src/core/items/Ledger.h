// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/items/Item.h"
#include "core/items/Undelivered.h"
#include "core/kernel/Component.h"
#include "core/kernel/Timer.h"

namespace loraicn {

class ItemHandler;

/// Follows every item from its creation to its fate, and ends the run once it has drained.
///
/// Created, delivered, lost and under way are each counted on their own, so they add up only if
/// no component mislays an item.
class Ledger : public Component {
public:
    explicit Ledger(Host& host);

    void enrol(const ItemHandler& handler) { handlers_.push_back(&handler); }

    /// A new item, or nothing once the run has all that it should.
    std::optional<Item> create();
    /// From now on, Data that is pushed in from outside the run starts an item of its own.
    void openToOutside() { open_ = true; }
    Item adopt(const Item& item) {
        return item.tracked() || !open_ ? item : create().value_or(item);
    }
    /// Only an item's first delivery counts.
    void deliver(const Item& item);
    /// The item is lost by this cause unless it is dropped again, or delivered after all.
    void noteDrop(const Item& item, Loss cause);
    /// A wait for the item ran out, which is its cause only if no drop explains it.
    void noteTimeout(const Item& item);
    /// Its Data found nobody waiting: the Interest has expired, unless a full PIT gave it up.
    void noteLateData(const Item& item);

    void start() override;
    void finish() override;
    std::string label() const override;

private:
    Undelivered::Cause* causeOf(const Item& item) {
        return item.tracked() ? undelivered_.find(item.id) : nullptr;
    }
    /// The undelivered items that some queue or timer holds, in order of their ids.
    std::vector<std::int64_t> census() const;
    void endIfDrained();

    const std::int64_t quota_;
    const Time trafficEnd_;
    const Time drainCheckInterval_;
    const Signal createdSignal_ = signal("created");
    const Signal latencySignal_ = signal("latency");

    std::vector<const ItemHandler*> handlers_;
    Undelivered undelivered_;
    std::int64_t created_ = 0;
    std::int64_t firstCounted_ = 0;  ///< Items before it belong to the warm-up period.
    std::int64_t delivered_ = 0;
    double latencySum_ = 0;
    bool open_ = false;
    Timer drainCheck_{host(), "drain check", [this] { endIfDrained(); }, Priority::Last};
};

}  // namespace loraicn
