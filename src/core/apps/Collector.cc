// SPDX-License-Identifier: MIT
#include "core/apps/Consumer.h"
#include "core/icn/Conventions.h"
#include "core/kernel/Registry.h"

namespace loraicn {

/// The receiving end of what publishers start: it takes pushed Data, and fetches Data that an
/// indication or a reflexive trigger names.
class Collector : public Consumer {
public:
    using Consumer::Consumer;

    bool createsItems() const override { return false; }

    void start() override { collect(parameters().parsed("prefix", Name::fromUri), takesPush_); }

private:
    void onIndication(const Indication& indication, const Item& item) override {
        request(indication.name, adopt(item, indication.name));
    }

    void onInterest(const Interest& interest, const Item& item) override {
        const auto name = interest.name.afterKeyword(kReflexiveKeyword);
        if (!name) return Consumer::onInterest(interest, item);
        if (triggers_.find(*name) != nullptr) return;
        triggers_[*name] = interest.name;
        request(*name, item);
    }

    void onData(const Data& data, const Item& item) override {
        if (takesPush_ && !data.isNotice && !awaits(data.name) && !isOfAnotherFlow(data.name))
            ledger().deliver(adopt(item, data.name));
        else
            Consumer::onData(data, item);
    }

    void onDone(const Name& name, const Data* data, const Item& item) override {
        const auto trigger = triggers_.take(name);
        if (trigger && data != nullptr) put(makeAck(std::move(trigger->value)), item);
    }

    const bool takesPush_ = parameters().flag("takePush");
    NameMap<Name> triggers_;  ///< By the name that each announced.
};

LORAICN_COMPONENT(Collector);

}  // namespace loraicn
