// SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "core/kernel/Message.h"
#include "core/phy/AirFrame.h"
#include "core/phy/ListenPlan.h"

namespace loraicn {

/// MAC to radio: transmit now, and then listen on the same channel for `replyWindow`.
struct TransmitRequest : MessageOf<TransmitRequest> {
    TransmitRequest(AirFramePtr frame, Hertz channel, Time replyWindow = {})
        : frame(std::move(frame)), channel(channel), replyWindow(replyWindow) {}
    std::string label() const override { return frame->label(); }
    void describe(Fields& fields) const override {
        fields.add("channel", static_cast<double>(channel) / 1e6, " MHz");
        frame->describe(fields);
    }

    AirFramePtr frame;
    Hertz channel;
    Time replyWindow;
};

/// MAC to radio: detect channel activity. A CadResult follows after `duration`.
struct CadRequest : MessageOf<CadRequest> {
    CadRequest(Hertz channel, Time duration) : channel(channel), duration(duration) {}
    std::string label() const override { return "CAD"; }

    Hertz channel;
    Time duration;
};

/// MAC to radio: listen by this plan from now on.
struct PlanRequest : MessageOf<PlanRequest> {
    explicit PlanRequest(std::shared_ptr<const ListenPlan> plan) : plan(std::move(plan)) {}
    std::string label() const override { return "listen plan"; }

    std::shared_ptr<const ListenPlan> plan;
};

/// MAC to radio: listen beyond the plan, from now to `until`. Replaces the last such request.
struct ListenRequest : MessageOf<ListenRequest> {
    ListenRequest(Hertz channel, Time until, bool holds = false)
        : channel(channel), until(until), holds(holds) {}
    std::string label() const override { return "listen"; }

    Hertz channel;
    Time until;
    bool holds;  ///< As in Window.
};

/// Radio to MAC.
struct CadResult : MessageOf<CadResult> {
    explicit CadResult(bool busy) : busy(busy) {}
    std::string label() const override { return busy ? "channel busy" : "channel clear"; }

    bool busy;
};

/// Radio to MAC: a frame that passed the filter has just ended.
struct Reception : MessageOf<Reception> {
    Reception(AirFramePtr frame, double power, Time end)
        : frame(std::move(frame)), power(power), end(end) {}
    std::string label() const override { return frame->label(); }
    void describe(Fields& fields) const override {
        fields.add("power", power, " dBm");
        frame->describe(fields);
    }

    AirFramePtr frame;
    double power;
    Time end;  ///< With a real radio, a little in the past.
};

}  // namespace loraicn
