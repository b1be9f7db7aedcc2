// SPDX-License-Identifier: MIT
#pragma once

#include <functional>
#include <vector>

#include "core/icn/Face.h"
#include "core/icn/NameMap.h"
#include "core/kernel/Deadlines.h"

namespace loraicn {

/// The pending Interest table. An entry's name is its key (see keyOf()).
class Pit {
public:
    /// One downstream that waits for the Data.
    struct InRecord {
        Face face;
        std::uint32_t nonce;
        Item item;
    };

    /// One upstream that has been asked for it.
    struct OutRecord {
        Face face;
        Time sent;  ///< When it was last asked.
        bool nacked = false;
    };

    struct Entry {
        std::vector<InRecord> inRecords;
        std::vector<OutRecord> outRecords;
        Time lifetime = kNever;                  ///< The InterestLifetime of what went upstream.
        std::size_t signatureSize = 0;           ///< Likewise.
        std::shared_ptr<const Foreign> foreign;  ///< Likewise.
        int retransmissionsLeft = 0;
        std::uint64_t serial = 0;  ///< Rises with each new entry.
        Deadlines<Name>::Handle expiry;
        Deadlines<Name>::Handle retransmission;

        InRecord* inRecordOf(Face face);
        OutRecord* outRecordOf(Face face);
        bool hasNonce(std::uint32_t nonce) const;
        Time expiresAt() const { return expiry ? (*expiry)->first : kNever; }
    };

    using Callback = std::function<void(const Name&)>;

    Pit(Host& host, Callback onExpiry, Callback onRetransmission);

    Entry* find(const Name& name) { return entries_.find(name); }
    /// The name must not be pending.
    Entry& insert(const Name& name);
    /// The name of the entry that has been pending longest. The table must not be empty.
    Name oldest() const;
    void retransmitAt(const Name& name, Entry& entry, Time time);
    void expireAt(const Name& name, Entry& entry, Time time);
    /// Removes the entry and returns it, or null. It stays valid until the next insert() or take().
    const Entry* take(const Name& name);

    /// The names of all entries, the oldest first.
    std::vector<Name> names() const;

    /// The names of the entries that have no timer, and whose items are all over; the oldest first.
    std::vector<Name> abandoned(const ItemPredicate& isOver) const;

    /// Visits the items of entries that will expire. Nothing is bound to happen to the others.
    void visitTimedItems(const ItemVisitor& visit) const;
    bool hasTimedEntries() const { return expiries_.begin() != expiries_.end(); }
    std::size_t size() const { return entries_.size(); }
    void describe(Fields& fields) const;

private:
    using Table = NameMap<Entry>;

    Table entries_;
    /// A few entries that have ended. Using them again saves three allocations for each Interest.
    std::vector<Table::NodePtr> spares_;
    std::uint64_t inserted_ = 0;
    Deadlines<Name> expiries_;
    Deadlines<Name> retransmissions_;
};

}  // namespace loraicn
