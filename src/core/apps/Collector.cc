// SPDX-License-Identifier: MIT
#include "core/apps/Consumer.h"
#include "core/kernel/Registry.h"

namespace loraicn {

/// The receiving end of what publishers start: it takes pushed Data, and fetches indicated Data.
class Collector : public Consumer {
public:
    using Consumer::Consumer;

    void start() override { serve(parameters().parsed("prefix", Name::fromUri)); }

private:
    void onIndication(const Indication& indication, const Item& item) override {
        request(indication.name, item);
    }

    void onData(const Data& data, const Item& item) override {
        if (takesPush_ && !awaits(data.name))
            ledger().deliver(item);
        else
            Consumer::onData(data, item);
    }

    const bool takesPush_ = parameters().flag("takePush");
};

LORAICN_COMPONENT(Collector);

}  // namespace loraicn
