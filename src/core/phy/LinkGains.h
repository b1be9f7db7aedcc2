// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace loraicn {

/// Remembers the mean gain between two radios, which is the same both ways. Its size grows with the
/// radios and not with their pairs, so one link may take the place of another.
class LinkGains {
public:
    explicit LinkGains(std::size_t radios = 0)
        : entries_(std::bit_ceil(std::max(std::min(radios * radios, kEnoughForAStar), 4 * radios))),
          mask_(entries_.size() - 1) {}

    /// By the numbers of the radios. `workOut` gives the gain if it is not known.
    template <class WorkOut>
    double between(std::uint64_t one, std::uint64_t other, const WorkOut& workOut) {
        const std::uint64_t low = std::min(one, other);
        const std::uint64_t high = std::max(one, other);
        // The links of one gateway lie side by side, as a beacon goes through them in order.
        Entry& entry = entries_[((low * 0x9e3779b1) + high) & mask_];
        const std::uint64_t pair = (low << 32) | high;
        if (entry.pair != pair) [[unlikely]]
            entry = {pair, workOut()};
        return entry.gain;
    }

private:
    static constexpr std::size_t kEnoughForAStar = 1 << 14;

    struct Entry {
        std::uint64_t pair = UINT64_MAX;
        double gain = 0;
    };

    std::vector<Entry> entries_;
    std::size_t mask_;
};

}  // namespace loraicn
