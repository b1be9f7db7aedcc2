// SPDX-License-Identifier: MIT
#include "core/apps/Consumer.h"

namespace loraicn {

void Consumer::request(const Name& name, const Item& item) {
    Request& request = requests_[name];
    request.items.push_back(item);
    request.retransmissionsLeft = retransmissions_;
    express(name, request);
}

void Consumer::express(const Name& name, Request& request) {
    put(interestFor(name, rng().next32()), request.items.back());
    timeouts_.cancel(request.timeout);
    request.timeout = timeouts_.add(
        after(now(), request.retransmissionsLeft > 0 ? retransmitAfter_ : lifetime_), name);
}

void Consumer::onTimeout(const Name& name) {
    Request& request = requests_.at(name);
    request.timeout.reset();
    if (request.retransmissionsLeft-- > 0) {
        log("asks again for ", name);
        emit(retransmittedSignal_);
        express(name, request);
        return;
    }
    log("gives up on ", name);
    for (const Item& item : request.items) ledger().noteTimeout(item);
    requests_.erase(name);
}

void Consumer::onData(const Data& data, const Item& item) {
    auto request = requests_.extract(data.name);
    if (!request) {
        drop(item, Loss::Expired);
        return;
    }
    timeouts_.cancel(request.mapped().timeout);
    for (const Item& each : request.mapped().items) ledger().deliver(each);
}

void Consumer::visitHeldItems(const ItemVisitor& visit) const {
    for (const auto& [time, name] : timeouts_)
        for (const Item& item : requests_.at(name).items) visit(item);
}

}  // namespace loraicn
