// SPDX-License-Identifier: MIT
#include "core/mac/StationPlan.h"

#include <algorithm>

namespace loraicn {

Window StationPlan::windowAt(Time time) const {
    const Time slot = superframes_.slot();
    const std::int64_t index = time / slot;
    const std::int64_t position = index % Superframes::kSlots;
    if (position >= Superframes::kFirstCapSlot && position < Superframes::kFirstGtsSlot) {
        const Time start = slot * (index - position + Superframes::kFirstCapSlot);
        const bool awake = duties_.cap && superframes_.hasCap(index / Superframes::kSlots);
        return {{start, start + superframes_.capLength()}, awake ? commonChannel_ : kNoChannel};
    }
    return {{slot * index, slot * (index + 1)}, channelOfSlot(index)};
}

Hertz StationPlan::channelOfSlot(std::int64_t slotIndex) const {
    if (slotIndex % Superframes::kSlots >= Superframes::kFirstGtsSlot) {
        const auto& slots = duties_.receiveSlots;
        return std::binary_search(slots.begin(), slots.end(), superframes_.gtsBefore(slotIndex))
                   ? gtsChannel_
                   : kNoChannel;
    }
    const bool beacon =
        (slotIndex & ((Superframes::kSlots * superframes_.superframesPerBeacon()) - 1)) == 0;
    return beacon && duties_.beacons ? commonChannel_ : kNoChannel;
}

Time StationPlan::listeningBefore(Time time) const {
    return slotsBefore(time).planned + (duties_.cap ? superframes_.capTimeBefore(time) : Time{0});
}

SlotUse StationPlan::slotsBefore(Time time) const {
    const Time slot = superframes_.slot();
    const std::int64_t index = time / slot;
    const std::int64_t superframes = index / Superframes::kSlots;
    const auto& slots = duties_.receiveSlots;

    std::int64_t wholeSlots =
        (superframes >> (superframes_.multisuperframeOrder - superframes_.superframeOrder)) *
        std::ssize(slots);
    wholeSlots +=
        std::lower_bound(slots.begin(), slots.end(), superframes_.gtsBefore(index)) - slots.begin();
    if (duties_.beacons && index > 0)
        wholeSlots += (((index - 1) / Superframes::kSlots) >>
                       (superframes_.beaconOrder - superframes_.superframeOrder)) +
                      1;

    const Time inThisSlot = channelOfSlot(index) == kNoChannel ? Time{0} : time - (slot * index);
    return {wholeSlots + (inThisSlot > Time{0} ? 1 : 0), (slot * wholeSlots) + inThisSlot};
}

}  // namespace loraicn
