// SPDX-License-Identifier: MIT
#include "core/icn/ContentStore.h"

namespace loraicn {

const Data* ContentStore::find(const Name& name) {
    const auto found = index_.find(name);
    if (found == index_.end()) return nullptr;
    replacement_->onHit(found->second);
    return &slots_[found->second];
}

void ContentStore::insert(const Data& data) {
    if (capacity_ == 0) return;
    const auto [entry, isNew] = index_.try_emplace(data.name, slots_.size());
    if (!isNew) {
        slots_[entry->second] = data;
        return;
    }
    if (slots_.size() < capacity_) {
        slots_.push_back(data);
    } else {
        entry->second = replacement_->victim();
        index_.erase(slots_[entry->second].name);
        slots_[entry->second] = data;
    }
    replacement_->onInsert(entry->second);
}

void ContentStore::describe(Fields& fields) const {
    for (const Data& data : slots_) fields.add(data.name.uri(), data.content.size(), " B");
}

}  // namespace loraicn
