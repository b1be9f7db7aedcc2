// SPDX-License-Identifier: MIT
#include "core/icn/Replacement.h"

#include <algorithm>
#include <map>
#include <vector>

#include "core/kernel/Registry.h"

namespace loraicn {
namespace {

/// The slots form a ring, from the one that was used longest ago to the latest.
class Lru : public Replacement {
public:
    void onInsert(std::size_t slot) override {
        if (slot < ring_.size()) return onHit(slot);
        ring_.emplace_back();
        putLast(static_cast<std::uint32_t>(slot));
    }
    void onHit(std::size_t slot) override {
        const auto [before, after] = ring_[slot];
        if (slot == oldest_) {
            oldest_ = after;
            return;
        }
        ring_[before].after = after;
        ring_[after].before = before;
        putLast(static_cast<std::uint32_t>(slot));
    }
    std::size_t victim() override { return oldest_; }

private:
    struct Neighbours {
        std::uint32_t before = 0;
        std::uint32_t after = 0;
    };

    void putLast(std::uint32_t slot) {
        const std::uint32_t latest = ring_[oldest_].before;
        ring_[slot] = {latest, oldest_};
        ring_[latest].after = slot;
        ring_[oldest_].before = slot;
    }

    std::vector<Neighbours> ring_;
    std::uint32_t oldest_ = 0;
};

/// Counts hits since insertion. Among equals, the oldest goes.
class Lfu : public Replacement {
public:
    void onInsert(std::size_t slot) override {
        if (slot == ranks_.size())
            ranks_.emplace_back();
        else
            order_.erase(ranks_[slot]);
        order_[ranks_[slot] = {0, inserted_++}] = slot;
    }
    void onHit(std::size_t slot) override {
        order_.erase(ranks_[slot]);
        ++ranks_[slot].first;
        order_[ranks_[slot]] = slot;
    }
    std::size_t victim() override { return order_.begin()->second; }

private:
    using Rank = std::pair<std::uint64_t, std::uint64_t>;

    std::vector<Rank> ranks_;
    std::map<Rank, std::size_t> order_;
    std::uint64_t inserted_ = 0;
};

class Fifo : public Replacement {
public:
    void onInsert(std::size_t slot) override { slots_ = std::max(slots_, slot + 1); }
    void onHit(std::size_t /*slot*/) override {}
    std::size_t victim() override { return evicted_++ % slots_; }

private:
    std::size_t slots_ = 0;
    std::size_t evicted_ = 0;
};

class Random : public Replacement {
public:
    explicit Random(Rng& rng) : rng_(rng) {}
    void onInsert(std::size_t slot) override { slots_ = std::max(slots_, slot + 1); }
    void onHit(std::size_t /*slot*/) override {}
    std::size_t victim() override { return rng_.below(slots_); }

private:
    Rng& rng_;
    std::size_t slots_ = 0;
};

using LruReplacement = ReplacementModule<Lru>;
using LfuReplacement = ReplacementModule<Lfu>;
using FifoReplacement = ReplacementModule<Fifo>;
using RandomReplacement = ReplacementModule<Random>;
LORAICN_COMPONENT(LruReplacement);
LORAICN_COMPONENT(LfuReplacement);
LORAICN_COMPONENT(FifoReplacement);
LORAICN_COMPONENT(RandomReplacement);

}  // namespace

std::unique_ptr<Replacement> makeReplacement(const Parameters& parameters, Rng& rng) {
    using Factory = std::unique_ptr<Replacement> (*)(Rng&);
    return parameters.choice<Factory>(
        "replacement",
        {{"lru", make<Lru>}, {"lfu", make<Lfu>}, {"fifo", make<Fifo>}, {"random", make<Random>}})(
        rng);
}

}  // namespace loraicn
