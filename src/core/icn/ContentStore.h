// SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "core/icn/Packet.h"
#include "core/icn/Replacement.h"

namespace loraicn {

/// A cache of Data, which holds one for each name.
class ContentStore {
public:
    /// `policy` is the module that made the replacement, if any, and is blamed for its mistakes.
    ContentStore(std::size_t capacity, std::unique_ptr<Replacement> replacement,
                 const ReplacementPolicy* policy = nullptr);

    /// Valid until the next call of find() or insert().
    const Data* find(const Name& name);
    /// As above, with CanBePrefix, MustBeFresh and implicit digests. Of several matches it takes
    /// one that is awaited, or else the first in NDN's canonical order.
    const Data* find(const Interest& foreign, Time now);
    /// The Data is stale until noteArrival() says otherwise.
    void insert(const Data& data);
    /// Starts the FreshnessPeriod of Data that was just inserted. Up to `awaitedUntil` it also
    /// counts as fresh for one Interest, since it is the answer that a WAIT has promised.
    void noteArrival(const Data& data, Time now, Time awaitedUntil);

    std::size_t capacity() const { return capacity_; }
    std::size_t size() const { return slots_.size(); }
    void describe(Fields& fields) const;

private:
    struct Freshness {
        Time staleAt{};
        Time awaitedUntil{};
    };

    static constexpr std::uint32_t kNone = UINT32_MAX;

    /// Every node of a city keeps its last hundred readings. A simulated payload is all zeros, so
    /// for such Data a slot has only the name and the size.
    struct Slot {
        Name name;
        std::uint32_t next = kNone;  ///< In its bucket.
        std::uint32_t contentSize : 31 = 0;
        bool isOther : 1 = false;
    };

    std::size_t bucketOf(const Name& name) const { return name.hash() & (buckets_.size() - 1); }
    std::uint32_t slotOf(const Name& name) const;
    const Data& dataIn(const Slot& slot);
    std::uint32_t addSlot();
    std::uint32_t freeSlot();
    void link(std::uint32_t slot);

    std::size_t capacity_;
    std::unique_ptr<Replacement> replacement_;
    const ReplacementPolicy* policy_;
    std::vector<Slot> slots_;
    /// The first slot of each. Their number is a power of two.
    std::vector<std::uint32_t> buckets_;
    std::vector<Data> others_;     ///< Any other Data, whole, by its slot.
    std::unique_ptr<Data> found_;  ///< What dataIn() has last made of a name and a size.
    std::unordered_map<Name, Freshness> freshness_;  ///< Empty while all packets are the model's.
};

}  // namespace loraicn
