// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <vector>
#include "core/items/Item.h"
#include "core/items/Overlaps.h"

namespace loraicn {

/// The items whose fate is still open. Those that have arrived, or were given up, take no memory.
class Undelivered {
public:
    struct Entry {
        std::uint8_t offset;
        std::optional<Loss> cause = {};  ///< Of its last drop.
        bool attributed = false;
        bool wasCrowdedOut = false;
        bool wasAskedOfAll = false;  ///< Its Interest was a broadcast, which many may answer.
        std::optional<Overlaps::Cause> overlap = {};  ///< The last that spoilt one of its frames.
        Origin origin = {};
    };

    /// Ids come in rising order.
    void add(std::int64_t id) {
        if (id / kPage != newestNumber_) {
            shelveNewest();
            newestNumber_ = id / kPage;
        }
        newest_.push_back({offsetOf(id)});
    }

    /// Null for an item whose fate is settled.
    Entry* find(std::int64_t id) { return search(*this, id); }
    bool contains(std::int64_t id) const { return search(*this, id) != nullptr; }

    /// Removes an item, and returns it if it was there.
    std::optional<Entry> take(std::int64_t id) {
        Page* page = pageOf(*this, id);
        const Entry* place = page == nullptr ? nullptr : searchIn(*page, id);
        if (place == nullptr) return {};
        const Entry entry = *place;
        page->erase(page->begin() + (place - page->data()));
        if (page->empty() && page != &newest_) pages_.erase(id / kPage);
        return entry;
    }

    /// Calls `settle` with the id and entry of each item, in order, and removes those for which it
    /// returns true.
    template <class Settle>
    void removeIf(const Settle& settle) {
        for (auto page = pages_.begin(); page != pages_.end();) {
            std::erase_if(page->second, [&](const Entry& entry) {
                return settle((page->first * kPage) + entry.offset, entry);
            });
            page->second.shrink_to_fit();
            page = page->second.empty() ? pages_.erase(page) : std::next(page);
        }
        std::erase_if(newest_, [&](const Entry& entry) {
            return settle((newestNumber_ * kPage) + entry.offset, entry);
        });
    }

private:
    static constexpr std::int64_t kPage = 256;

    static std::uint8_t offsetOf(std::int64_t id) { return static_cast<std::uint8_t>(id % kPage); }

    using Page = std::vector<Entry>;

    template <class Self>
    static auto pageOf(Self& self, std::int64_t id) -> decltype(&self.newest_) {
        if (id / kPage == self.newestNumber_) return &self.newest_;
        const auto page = self.pages_.find(id / kPage);
        return page == self.pages_.end() ? nullptr : &page->second;
    }
    /// From the back, because most questions are about the youngest items.
    template <class Entries>
    static auto searchIn(Entries& page, std::int64_t id) -> decltype(page.data()) {
        for (auto& entry : std::views::reverse(page))
            if (entry.offset <= offsetOf(id))
                return entry.offset == offsetOf(id) ? &entry : nullptr;
        return nullptr;
    }
    template <class Self>
    static auto search(Self& self, std::int64_t id) -> decltype(self.newest_.data()) {
        auto* page = pageOf(self, id);
        return page == nullptr ? nullptr : searchIn(*page, id);
    }
    void shelveNewest() {
        if (!newest_.empty()) pages_.emplace(newestNumber_, newest_);
        newest_.clear();
    }

    Page newest_;
    std::int64_t newestNumber_ = 0;
    std::map<std::int64_t, Page> pages_;  ///< The older ones that are not empty.
};

}  // namespace loraicn
