// SPDX-License-Identifier: MIT
#pragma once

#include <functional>
#include <utility>

#include "core/items/Ledger.h"
#include "core/kernel/Parameters.h"
#include "core/kernel/Timer.h"

namespace loraicn {

/// Creates items, each a `gap` after the last, for as long as the ledger wants more.
class ItemSource {
public:
    ItemSource(Host& host, std::function<void(const Item&)> onItem)
        : tick_(host.resolution()),
          startTime_(Parameters(host).duration("startTime")),
          gap_(Parameters(host).durations("gap")),
          onItem_(std::move(onItem)),
          timer_(host, "next item", [this] { fire(); }) {
        Parameters(host).period("interval");
        Parameters(host).real("interval", 0, 1e9);
    }

    /// With several `streams`, items come that many times as often.
    void start(Ledger& ledger, std::int64_t streams = 1) {
        ledger_ = &ledger;
        streams_ = streams;
        if (startTime_ != kNever) timer_.setAt(after(startTime_, nextGap()));
    }

private:
    void fire() {
        if (const auto item = ledger_->create()) {
            onItem_(*item);
            timer_.setAfter(nextGap());
        }
    }

    Time nextGap() {
        const Time gap = gap_();
        return gap == kNever ? gap : inTicks(gap / streams_, tick_);
    }

    Time tick_;
    Time startTime_;
    std::int64_t streams_ = 1;
    std::function<Time()> gap_;
    std::function<void(const Item&)> onItem_;
    Timer timer_;
    Ledger* ledger_ = nullptr;
};

}  // namespace loraicn
