// SPDX-License-Identifier: MIT
#include "core/items/Ledger.h"

#include <algorithm>
#include <iomanip>

#include "core/items/ItemHandler.h"
#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(Ledger);

Ledger::Ledger(Host& host)
    : Component(host),
      quota_(parameters().integer("numItems", -1)),
      trafficEnd_(parameters().duration("trafficDuration")),
      drainCheckInterval_(parameters().period("drainCheckInterval")) {}

void Ledger::start() { drainCheck_.setAt(quota_ == 0 ? now() : trafficEnd_); }

std::optional<Item> Ledger::create() {
    if (created_ == quota_ || now() >= trafficEnd_) return {};
    const Item item{created_++, now()};
    undelivered_.add(item.id);
    if (now() < host().warmupPeriod())
        ++firstCounted_;
    else
        emit(createdSignal_);
    if (created_ == quota_) drainCheck_.setAt(now());
    return item;
}

void Ledger::deliver(const Item& item) {
    if (!item.tracked() || !undelivered_.remove(item.id) || item.id < firstCounted_) return;
    const Time latency = now() - item.created;
    log("item ", item.id, " delivered after ", latency);
    ++delivered_;
    latencySum_ += toSeconds(latency);
    emit(latencySignal_, latency);
}

void Ledger::noteDrop(const Item& item, Loss cause) {
    if (auto* noted = causeOf(item)) *noted = cause;
}

void Ledger::noteTimeout(const Item& item) {
    if (auto* noted = causeOf(item); noted != nullptr && !*noted) *noted = Loss::Expired;
}

void Ledger::noteLateData(const Item& item) {
    if (auto* noted = causeOf(item); noted != nullptr && *noted != Loss::PitFull)
        *noted = Loss::Expired;
}

std::vector<std::int64_t> Ledger::census() const {
    std::vector<std::int64_t> held;
    const ItemVisitor collect = [&](const Item& item) {
        if (item.tracked() && undelivered_.contains(item.id)) held.push_back(item.id);
    };
    for (const ItemHandler* handler : handlers_) handler->visitHeldItems(collect);
    std::sort(held.begin(), held.end());
    held.erase(std::unique(held.begin(), held.end()), held.end());
    return held;
}

void Ledger::endIfDrained() {
    // A delivered item may still have an acknowledgement or a copy under way.
    bool active = false;
    const ItemVisitor note = [&](const Item& item) { active = active || item.tracked(); };
    for (auto handler = handlers_.begin(); !active && handler != handlers_.end(); ++handler) {
        active = (*handler)->busy();
        (*handler)->visitHeldItems(note);
    }
    if (!active)
        host().endRun();
    else
        drainCheck_.setAfter(drainCheckInterval_);
}

void Ledger::finish() {
    const auto held = census();
    std::array<std::int64_t, kLossNames.size()> lost{};
    undelivered_.visit([&](std::int64_t id, Undelivered::Cause cause) {
        if (id >= firstCounted_ && cause && !std::binary_search(held.begin(), held.end(), id))
            ++lost.at(static_cast<std::size_t>(*cause));
    });

    for (std::size_t cause = 0; cause < lost.size(); ++cause)
        emit(signal(text("lost", kLossNames.at(cause))), lost.at(cause));
    emit(signal("underWay"),
         held.end() - std::lower_bound(held.begin(), held.end(), firstCounted_));
    emit(signal("delivered"), delivered_);
    emit(signal("duration"), now());
}

std::string Ledger::label() const {
    const std::int64_t created = created_ - firstCounted_;
    if (delivered_ == 0) return text("0 of ", created, " items delivered");
    const auto delivered = static_cast<double>(delivered_);
    return text(std::fixed, std::setprecision(1), delivered_, " of ", created, " items delivered (",
                100 * delivered / static_cast<double>(created), " %)\n", census().size(),
                " under way, mean latency ", latencySum_ / delivered, " s");
}

}  // namespace loraicn
