// SPDX-License-Identifier: MIT
#include "core/icn/ContentStore.h"

#include "core/icn/Matching.h"
#include "core/kernel/PolicyModule.h"

#include <bit>
#include <cstring>

namespace loraicn {

namespace {

bool isOnlyZeros(const Data& data) {
    const Bytes& content = data.content;
    // The first byte is zero, and each equals the next. An empty string holds a zero too.
    return !data.isNotice && !data.foreign && data.signature.empty() && content[0] == '\0' &&
           std::memcmp(content.data(), content.data() + 1, content.size()) == 0;
}

}  // namespace

ContentStore::ContentStore(std::size_t capacity, std::unique_ptr<Replacement> replacement,
                           const ReplacementPolicy* policy)
    : capacity_(capacity), replacement_(std::move(replacement)), policy_(policy) {
    if (!replacement_ && policy_ != nullptr) throw badAnswer(*policy_, "creates no Replacement");
}

std::uint32_t ContentStore::slotOf(const Name& name) const {
    std::uint32_t slot = buckets_.empty() ? kNone : buckets_[bucketOf(name)];
    while (slot != kNone && slots_[slot].name != name) slot = slots_[slot].next;
    return slot;
}

const Data& ContentStore::dataIn(const Slot& slot) {
    if (slot.isOther) return others_[static_cast<std::size_t>(&slot - slots_.data())];
    if (!found_) found_ = std::make_unique<Data>();
    found_->name = slot.name;
    found_->content.resize(slot.contentSize);
    return *found_;
}

const Data* ContentStore::find(const Name& name) {
    const std::uint32_t slot = slotOf(name);
    if (slot == kNone) return nullptr;
    replacement_->onHit(slot);
    return &dataIn(slots_[slot]);
}

const Data* ContentStore::find(const Interest& foreign, Time now) {
    const Slot* best = nullptr;
    bool bestIsAwaited = false;
    const auto consider = [&](const Slot& slot) {
        if (!answers(dataIn(slot), foreign)) return;
        const auto known = freshness_.find(slot.name);
        const Freshness times = known == freshness_.end() ? Freshness{} : known->second;
        const bool isAwaited = now < times.awaitedUntil;
        if (foreign.foreign->mustBeFresh && !isAwaited && times.staleAt <= now) return;
        if (best != nullptr &&
            (isAwaited == bestIsAwaited ? best->name < slot.name : bestIsAwaited))
            return;
        best = &slot;
        bestIsAwaited = isAwaited;
    };
    if (foreign.foreign->canBePrefix || isFullName(foreign.name))
        for (const Slot& slot : slots_) consider(slot);
    else if (const std::uint32_t exact = slotOf(foreign.name); exact != kNone)
        consider(slots_[exact]);
    if (bestIsAwaited) freshness_.at(best->name).awaitedUntil = {};
    return best == nullptr ? nullptr : find(best->name);
}

void ContentStore::noteArrival(const Data& data, Time now, Time awaitedUntil) {
    if (capacity_ == 0) return;
    freshness_[data.name] = {now + (data.foreign ? data.foreign->freshnessPeriod : Time{0}),
                             awaitedUntil};
}

void ContentStore::insert(const Data& data) {
    if (capacity_ == 0) return;
    std::uint32_t slot = slotOf(data.name);
    if (slot == kNone) {
        slot = slots_.size() < capacity_ ? addSlot() : freeSlot();
        slots_[slot].name = data.name;
        link(slot);
        replacement_->onInsert(slot);
    } else if (!freshness_.empty()) {
        freshness_.erase(data.name);
    }
    slots_[slot].contentSize = static_cast<std::uint32_t>(data.content.size());
    slots_[slot].isOther = !isOnlyZeros(data);
    if (!slots_[slot].isOther) return;
    if (slot >= others_.size()) others_.resize(slot + 1);
    others_[slot] = data;
}

void ContentStore::link(std::uint32_t slot) {
    slots_[slot].next = std::exchange(buckets_[bucketOf(slots_[slot].name)], slot);
}

std::uint32_t ContentStore::addSlot() {
    const auto count = static_cast<std::uint32_t>(slots_.size());
    if (count == slots_.capacity()) {
        slots_.reserve(std::min(capacity_, (2 * slots_.size()) + 4));
        buckets_.assign(std::bit_ceil(slots_.capacity()), kNone);
        for (std::uint32_t slot = 0; slot < count; ++slot) link(slot);
    }
    slots_.emplace_back();
    return count;
}

std::uint32_t ContentStore::freeSlot() {
    const std::size_t victim = replacement_->victim();
    if (victim >= capacity_) {
        coldly([&] {
            const auto fault =
                text("gives up slot ", victim, ", but the last one is ", capacity_ - 1);
            throw policy_ != nullptr ? badAnswer(*policy_, fault) : badAnswer(*replacement_, fault);
        });
    }
    const Slot& slot = slots_[victim];
    if (!freshness_.empty()) freshness_.erase(slot.name);
    std::uint32_t* place = &buckets_[bucketOf(slot.name)];
    while (*place != victim) place = &slots_[*place].next;
    return std::exchange(*place, slot.next);
}

void ContentStore::describe(Fields& fields) const {
    for (const Slot& slot : slots_)
        fields.add(slot.name.uri(), std::uint32_t{slot.contentSize}, " B");
}

}  // namespace loraicn
