// SPDX-License-Identifier: MIT
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "core/icn/Face.h"
#include "core/kernel/Deadlines.h"

namespace loraicn {

/// The pending Interest table.
class Pit {
public:
    /// One downstream that waits for the Data.
    struct InRecord {
        Face face;
        std::uint32_t nonce;
        Item item;
    };

    struct Entry {
        std::vector<InRecord> downstreams;
        Face upstream;
        Deadlines<Name>::Handle expiry;

        InRecord* recordOf(Face face);
        bool hasNonce(std::uint32_t nonce) const;
    };

    Pit(Host& host, std::function<void(const Name&, const Entry&)> onExpiry);

    Entry* find(const Name& name);
    Entry& insert(const Name& name) { return entries_[name]; }
    void expireAt(const Name& name, Entry& entry, Time time);
    /// Removes the entry and returns its downstreams: none, if there is no entry.
    std::vector<InRecord> take(const Name& name);

    /// Visits the items of entries that will expire. Nothing is bound to happen to the others.
    void visitTimedItems(const ItemVisitor& visit) const;
    std::size_t size() const { return entries_.size(); }
    void describe(Fields& fields) const;

private:
    std::unordered_map<Name, Entry> entries_;
    Deadlines<Name> expiries_;
};

}  // namespace loraicn
