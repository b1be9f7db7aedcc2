// SPDX-License-Identifier: MIT
#include "core/mac/StationPlan.h"

#include <algorithm>
#include <map>

namespace loraicn {

StationPlan::StationPlan(const Superframes& superframes, const ChannelPlan& channels,
                         const ReceiverUse& use)
    : slot_(superframes.slot()),
      superframes_(superframes),
      beaconSlot_(use.beaconSlot),
      cap_(use.cap),
      commonRate_(use.commonRate),
      channels_(channels) {
    std::map<int, std::vector<std::pair<int, DataRate>>> sorted;
    for (std::size_t index = 0; index < use.receiveCells.size(); ++index) {
        const Cell cell = use.receiveCells[index];
        sorted[superframes.positionOf(cell.gts)].emplace_back(
            cell.channel, index < use.cellRates.size() ? use.cellRates[index] : DataRate{});
    }
    for (auto& [position, each] : sorted) slots_.push_back({position, std::move(each)});
}

std::vector<StationPlan::Slot>::const_iterator StationPlan::slotFrom(std::int64_t slotIndex) const {
    const std::int64_t position = slotIndex & (superframes_.slotsPerMulti() - 1);
    return std::partition_point(slots_.begin(), slots_.end(),
                                [&](const Slot& slot) { return slot.position < position; });
}

const StationPlan::Slot* StationPlan::slotAt(std::int64_t slotIndex) const {
    const auto slot = slotFrom(slotIndex);
    return isAt(slot, slotIndex) ? &*slot : nullptr;
}

bool StationPlan::isAt(std::vector<Slot>::const_iterator slot, std::int64_t slotIndex) const {
    return slot != slots_.end() &&
           slot->position == (slotIndex & (superframes_.slotsPerMulti() - 1));
}

bool StationPlan::listensToBeacon(std::int64_t slotIndex) const {
    return beaconSlot_ == kEveryBeacon ||
           beaconSlot_ ==
               ((slotIndex / Superframes::kSlots) & (superframes_.superframesPerBeacon() - 1));
}

Window StationPlan::findWindowAt(Time time) const {
    const Time slot = slot_;
    const std::int64_t index = time / slot;
    const std::int64_t position = index % Superframes::kSlots;
    if (position >= Superframes::kFirstCapSlot && position < Superframes::kFirstGtsSlot &&
        superframes_.hasCap(index / Superframes::kSlots)) {
        const Time start = slot * (index - position + Superframes::kFirstCapSlot);
        return {{start, start + superframes_.capLength()},
                cap_ ? channels_.common : kNoChannel,
                false,
                commonRate_};
    }
    const Interval whole{slot * index, slot * (index + 1)};
    if (position == 0)
        return {whole, listensToBeacon(index) ? channels_.common : kNoChannel, false, commonRate_};
    const Slot* own = slotAt(index);
    if (own == nullptr) return {whole, kNoChannel};
    const auto& [channel, rate] = own->cells.front();
    return {whole, channels_.frequencyOf(channel, index, superframes_), false, rate};
}

bool StationPlan::catches(Hertz channel, Interval frame, const FrameRate& rate) const {
    const Window& window = keptWindowAt(frame.start);
    if (window.channel == channel || window.channel == kNoChannel)
        return window.catches(channel, frame, rate);
    const std::int64_t index = frame.start / slot_;
    const Slot* slot = slotAt(index);
    return slot != nullptr && window.time.covers(frame) &&
           std::ranges::any_of(slot->cells, [&](const auto& cell) {
               return channels_.frequencyOf(cell.first, index, superframes_) == channel &&
                      rate.isHeardAt(cell.second);
           });
}

Time StationPlan::listeningBefore(Time time) const {
    return slotsBefore(time).planned + (cap_ ? superframes_.capTimeBefore(time) : Time{0});
}

Time StationPlan::listeningIn(Interval span) const {
    const Window& window = keptWindowAt(span.start);
    if (!window.time.covers(span)) return listeningBefore(span.end) - listeningBefore(span.start);
    return window.channel == kNoChannel ? Time{0} : span.length();
}

SlotUse StationPlan::slotsBefore(Time time) const {
    const Time slot = slot_;
    const std::int64_t index = time / slot;
    const int perMulti = superframes_.multisuperframeOrder - superframes_.superframeOrder;
    const int perBeacon = superframes_.beaconOrder - superframes_.superframeOrder;
    const auto next = slotFrom(index);
    std::int64_t wholeSlots = (((index / Superframes::kSlots) >> perMulti) * std::ssize(slots_)) +
                              (next - slots_.begin());
    const std::int64_t beaconSlotsPast = (index + Superframes::kSlots - 1) / Superframes::kSlots;
    if (beaconSlot_ == kEveryBeacon)
        wholeSlots += beaconSlotsPast;
    else if (beaconSlot_ != kNoBeacon)
        wholeSlots += (beaconSlotsPast - beaconSlot_ + (1 << perBeacon) - 1) >> perBeacon;
    const bool listens =
        index % Superframes::kSlots == 0 ? listensToBeacon(index) : isAt(next, index);
    const Time inThisSlot = listens ? time - (slot * index) : Time{0};
    return {wholeSlots + (inThisSlot > Time{0} ? 1 : 0), (slot * wholeSlots) + inThisSlot};
}

Window ClockedPlan::windowAt(Time time) const {
    Window window = plan_.windowAt(clock_.readingAt(time));
    window.time = {clock_.timeOf(window.time.start), clock_.timeOf(window.time.end)};
    return window;
}

SlotUse ClockedPlan::slotsBefore(Time time) const {
    SlotUse use = plan_.slotsBefore(clock_.readingAt(time));
    use.guards = guard_ * use.count;
    return use;
}

bool ClockedPlan::isSlotStart(Time time) const {
    const Time reading = clock_.readingAt(time);
    return plan_.windowAt(reading).channel != kNoChannel &&
           plan_.isSlotStart(reading - (reading % slot_));
}

}  // namespace loraicn
