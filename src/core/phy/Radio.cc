// SPDX-License-Identifier: MIT
#include "core/phy/Radio.h"

#include "core/kernel/Registry.h"
#include "core/phy/Medium.h"
#include "core/phy/Placement.h"

namespace loraicn {

LORAICN_COMPONENT(Radio);

void Radio::connect() {
    Transceiver::connect();
    medium_ = &peer<Medium>("mediumModule");
}

void Radio::configure() {
    const auto coordinate = [&](const char* name, double Position::* axis) {
        const double given = parameters().realOr(name, std::nan(""));
        if (!std::isnan(given)) return given;
        return peer<Placement>("placementModule").positionOf(parameters().integer("place")).*axis;
    };
    position_ = {coordinate("x", &Position::x), coordinate("y", &Position::y)};
    medium_->attach(*this);
}

void Radio::beginTransmission(const TransmitRequest& request, Interval time) {
    medium_->begin({this, request.frame, {time, request.channel}, rng().next()},
                   request.replyWindow);
}

void Radio::endTransmission() { medium_->end(*this); }

bool Radio::sensesActivity(Window window) { return medium_->audible(*this, window); }

}  // namespace loraicn
