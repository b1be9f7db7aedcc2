// SPDX-License-Identifier: MIT
#include "core/apps/Consumer.h"

#include <algorithm>

#include "core/icn/Conventions.h"

namespace loraicn {

void Consumer::request(const Name& name, const Item& item) {
    Request& request = requests_[name];
    // An earlier request that waits for ever, and whose packet is lost, stays lost.
    if (!request.timeout)
        std::erase_if(request.waiters,
                      [&](const Waiter& each) { return ledger().isLost(each.item); });
    request.waiters.push_back({item, after(now(), longestWait())});
    if (!request.waiting) begin(name, request);
}

Time Consumer::longestWait() const {
    const double repeating =
        retransmissions_ * toSeconds(retransmitAfter_) * (1 + retransmitJitter_);
    if (lifetime_ == kNever || repeating + toSeconds(lifetime_) >= toSeconds(kEndOfTime))
        return patience_;
    return std::min(patience_, fromSeconds(repeating) + lifetime_);
}

Time Consumer::retransmissionDelay() const {
    if (retransmitJitter_ == 0 || retransmitAfter_ == kNever) return retransmitAfter_;
    return fromSeconds(toSeconds(retransmitAfter_) * rng().uniform(1, 1 + retransmitJitter_),
                       host().resolution());
}

void Consumer::begin(const Name& name, Request& request) {
    request.waiting = false;
    request.retransmissionsLeft = retransmissions_;
    request.giveUpAt = after(now(), patience_);
    express(name, request);
}

void Consumer::express(const Name& name, Request& request) {
    put(interestFor(name, rng().next32()), bookedItem(name, request.waiters.back().item));
    const Time timeout =
        after(now(), request.retransmissionsLeft > 0 ? retransmissionDelay() : lifetime_);
    timeouts_.cancel(request.timeout);
    request.timeout = timeouts_.add(std::min(timeout, request.giveUpAt), name);
}

void Consumer::onTimeout(const Name& name) {
    Request& request = *requests_.find(name);
    request.timeout.reset();
    if (request.waiting) {
        for (Waiter& waiter : request.waiters)
            if (waiter.until == kNever) waiter.until = after(now(), longestWait());
        begin(name, request);
    } else if (now() < request.giveUpAt && request.retransmissionsLeft-- > 0) {
        log("asks again for ", name);
        emit(retransmittedSignal_);
        express(name, request);
    } else {
        giveUp(name);
    }
}

void Consumer::giveUp(const Name& name) {
    log("gives up on ", name);
    const auto request = requests_.take(name);
    timeouts_.cancel(request->value.timeout);
    for (const Waiter& waiter : request->value.waiters) ledger().noteTimeout(waiter.item);
    onDone(name, nullptr, request->value.waiters.back().item);
}

void Consumer::onData(const Data& data, const Item& item) {
    Request* found = requests_.find(data.name);
    if (found == nullptr) {
        ledger().noteLateData(item);
    } else if (const auto delay = waitOf(data)) {
        onWait(data.name, *found, *delay);
    } else if (data.isNotice) {
        drop(item, Loss::NoRoute);
        emit(nackSignal_);
    } else {
        const auto request = requests_.take(data.name);
        timeouts_.cancel(request->value.timeout);
        for (const auto& [each, until] : request->value.waiters)
            now() <= until ? ledger().deliver(each) : ledger().noteTimeout(each);
        onDone(data.name, &data, request->value.waiters.back().item);
    }
}

void Consumer::onWait(const Name& name, Request& request, Time delay) {
    if (request.waits++ == maxWaits_) {
        giveUp(name);
        return;
    }
    log("waits ", delay, " for ", name);
    request.waiting = true;
    for (Waiter& waiter : request.waiters)
        if (waiter.until >= now()) waiter.until = kNever;
    timeouts_.cancel(request.timeout);
    request.timeout = timeouts_.add(now() + delay, name);
}

void Consumer::visitHeldItems(const ItemVisitor& visit) const {
    for (const auto& [time, name] : timeouts_)
        for (const Waiter& waiter : requests_.find(name)->waiters) visit(waiter.item);
}

void Consumer::forgetItems(const ItemPredicate& isOver) {
    requests_.eraseIf([&](const Request& each) {
        return !each.timeout && std::ranges::all_of(each.waiters, isOver, &Waiter::item);
    });
}

}  // namespace loraicn
