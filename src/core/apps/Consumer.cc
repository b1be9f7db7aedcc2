// SPDX-License-Identifier: MIT
#include "core/apps/Consumer.h"

#include <algorithm>

#include "core/icn/Conventions.h"

namespace loraicn {

void Consumer::request(const Name& name, const Item& item) {
    Request& request = requests_[name];
    request.items.push_back(item);
    if (!request.waiting) begin(name, request);
}

void Consumer::begin(const Name& name, Request& request) {
    request.waiting = false;
    request.retransmissionsLeft = retransmissions_;
    request.giveUpAt = after(now(), patience_);
    express(name, request);
}

void Consumer::express(const Name& name, Request& request) {
    put(interestFor(name, rng().next32()), request.items.back());
    const Time timeout =
        after(now(), request.retransmissionsLeft > 0 ? retransmitAfter_ : lifetime_);
    timeouts_.cancel(request.timeout);
    request.timeout = timeouts_.add(std::min(timeout, request.giveUpAt), name);
}

void Consumer::onTimeout(const Name& name) {
    Request& request = requests_.at(name);
    request.timeout.reset();
    if (request.waiting) {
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
    auto request = requests_.extract(name);
    timeouts_.cancel(request.mapped().timeout);
    for (const Item& item : request.mapped().items) ledger().noteTimeout(item);
    onDone(name, nullptr, request.mapped().items.back());
}

void Consumer::onData(const Data& data, const Item& item) {
    const auto found = requests_.find(data.name);
    if (found == requests_.end()) {
        ledger().noteLateData(item);
    } else if (const auto delay = waitOf(data)) {
        onWait(data.name, found->second, *delay);
    } else if (data.isNotice) {
        drop(item, Loss::NoRoute);
        emit(nackSignal_);
    } else {
        auto request = requests_.extract(found);
        timeouts_.cancel(request.mapped().timeout);
        for (const Item& each : request.mapped().items) ledger().deliver(each);
        onDone(data.name, &data, request.mapped().items.back());
    }
}

void Consumer::onWait(const Name& name, Request& request, Time delay) {
    if (request.waits++ == maxWaits_) {
        giveUp(name);
        return;
    }
    log("waits ", delay, " for ", name);
    request.waiting = true;
    timeouts_.cancel(request.timeout);
    request.timeout = timeouts_.add(now() + delay, name);
}

void Consumer::visitHeldItems(const ItemVisitor& visit) const {
    for (const auto& [time, name] : timeouts_)
        for (const Item& item : requests_.at(name).items) visit(item);
}

}  // namespace loraicn
