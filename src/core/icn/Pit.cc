// SPDX-License-Identifier: MIT
#include "core/icn/Pit.h"

#include <algorithm>

#include "core/icn/Matching.h"

namespace loraicn {

Pit::InRecord* Pit::Entry::inRecordOf(Face face) {
    const auto found = std::ranges::find(inRecords, face, &InRecord::face);
    return found == inRecords.end() ? nullptr : &*found;
}

Pit::OutRecord* Pit::Entry::outRecordOf(Face face) {
    const auto found = std::ranges::find(outRecords, face, &OutRecord::face);
    return found == outRecords.end() ? nullptr : &*found;
}

bool Pit::Entry::hasNonce(std::uint32_t nonce) const {
    return std::any_of(inRecords.begin(), inRecords.end(),
                       [&](const InRecord& record) { return record.nonce == nonce; });
}

Pit::Pit(Host& host, Callback onExpiry, Callback onRetransmission)
    : expiries_(host, "PIT expiry",
                [this, due = std::move(onExpiry)](const Name& name) {
                    entries_.find(name)->expiry.reset();
                    due(name);
                }),
      retransmissions_(host, "retransmission",
                       [this, due = std::move(onRetransmission)](const Name& name) {
                           entries_.find(name)->retransmission.reset();
                           due(name);
                       }) {}

Pit::Entry& Pit::insert(const Name& name) {
    if (spares_.empty()) spares_.push_back(std::make_unique<Table::Node>(name));
    spares_.back()->name = name;
    Entry& entry = entries_.insert(std::move(spares_.back()));
    spares_.pop_back();
    entry.inRecords.clear();
    entry.outRecords.clear();
    entry.retransmissionsLeft = 0;
    entry.serial = inserted_++;
    return entry;
}

Name Pit::oldest() const {
    std::pair<std::uint64_t, const Name*> first{UINT64_MAX, nullptr};
    entries_.visit([&](const Name& name, const Entry& entry) {
        if (entry.serial < first.first) first = {entry.serial, &name};
    });
    return first.second != nullptr ? *first.second : Name{};
}

std::vector<Name> Pit::names() const {
    std::vector<std::pair<std::uint64_t, const Name*>> bySerial;
    entries_.visit(
        [&](const Name& name, const Entry& entry) { bySerial.emplace_back(entry.serial, &name); });
    std::ranges::sort(bySerial);
    std::vector<Name> names;
    names.reserve(bySerial.size());
    for (const auto& [serial, name] : bySerial) names.push_back(*name);
    return names;
}

std::vector<Name> Pit::abandoned(const ItemPredicate& isOver) const {
    std::vector<Name> found = names();
    std::erase_if(found, [&](const Name& name) {
        const Entry& entry = *entries_.find(name);
        return entry.expiry || entry.retransmission ||
               !std::ranges::all_of(entry.inRecords, isOver, &InRecord::item);
    });
    return found;
}

void Pit::retransmitAt(const Name& name, Entry& entry, Time time) {
    retransmissions_.cancel(entry.retransmission);
    entry.retransmission = retransmissions_.add(time, name);
}

void Pit::expireAt(const Name& name, Entry& entry, Time time) {
    expiries_.cancel(entry.expiry);
    entry.expiry = expiries_.add(time, name);
}

const Pit::Entry* Pit::take(const Name& name) {
    auto node = entries_.take(name);
    if (!node) return nullptr;
    expiries_.cancel(node->value.expiry);
    retransmissions_.cancel(node->value.retransmission);
    constexpr std::size_t kMostSpares = 8;
    if (spares_.size() == kMostSpares) spares_.pop_back();
    return &spares_.emplace_back(std::move(node))->value;
}

void Pit::visitTimedItems(const ItemVisitor& visit) const {
    for (const auto& [time, name] : expiries_)
        for (const InRecord& record : entries_.find(name)->inRecords) visit(record.item);
    for (const auto& [time, name] : retransmissions_)
        for (const InRecord& record : entries_.find(name)->inRecords) visit(record.item);
}

void Pit::describe(Fields& fields) const {
    for (const Name& name : names()) {
        const Entry& entry = *entries_.find(name);
        for (const InRecord& record : entry.inRecords)
            fields.add(nameOfKey(name).uri(), "from ", record.face, ", expires ",
                       entry.expiresAt());
    }
}

}  // namespace loraicn
