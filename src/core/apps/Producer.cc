// SPDX-License-Identifier: MIT
#include "core/apps/Producer.h"

#include "core/icn/Conventions.h"
#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(Producer);

void Producer::start() {
    requireFit(produce(prefix_.withSequence(0)), {"payloadSize", "prefix"});
    serve(prefix_);
}

void Producer::onInterest(const Interest& interest, const Item& item) {
    const bool notifies = interest.name.afterKeyword(kNotificationKeyword).has_value();
    if (notifies) ledger().deliver(item);
    const bool wantsAck = notifies || interest.name.afterKeyword(kControlKeyword);
    put(wantsAck ? makeAck(interest.name) : produce(interest.name), item);
}

}  // namespace loraicn
