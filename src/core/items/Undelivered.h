// SPDX-License-Identifier: MIT
#pragma once

// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/items/Item.h"

namespace loraicn {

/// The items that have not arrived, each with the cause of its last drop. A delivered item takes
/// no memory, and a lost one a few bytes.
class Undelivered {
public:
    using Cause = std::optional<Loss>;

    void add(std::int64_t id) { pages_[id / kPage].push_back({offsetOf(id), {}}); }

    /// Null for an item that has arrived.
    Cause* find(std::int64_t id) {
        const auto page = pages_.find(id / kPage);
        if (page == pages_.end()) return nullptr;
        const auto entry = std::ranges::find(page->second, offsetOf(id), &Entry::offset);
        return entry == page->second.end() ? nullptr : &entry->cause;
    }

    bool contains(std::int64_t id) const {
        const auto page = pages_.find(id / kPage);
        return page != pages_.end() &&
               std::ranges::count(page->second, offsetOf(id), &Entry::offset) > 0;
    }

    /// True if it was there.
    bool remove(std::int64_t id) {
        const auto page = pages_.find(id / kPage);
        const auto isIt = [&](const Entry& entry) { return entry.offset == offsetOf(id); };
        if (page == pages_.end() || std::erase_if(page->second, isIt) == 0) return false;
        if (page->second.empty()) pages_.erase(page);
        return true;
    }

    template <class Visit>
    void visit(const Visit& visit) const {
        for (const auto& [page, entries] : pages_)
            for (const Entry& entry : entries) visit((page * kPage) + entry.offset, entry.cause);
    }

private:
    static constexpr std::int64_t kPage = 256;

    struct Entry {
        std::uint8_t offset;
        Cause cause;
    };

    static std::uint8_t offsetOf(std::int64_t id) { return static_cast<std::uint8_t>(id % kPage); }

    std::map<std::int64_t, std::vector<Entry>> pages_;
};

}  // namespace loraicn
