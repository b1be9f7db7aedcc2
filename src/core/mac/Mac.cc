// SPDX-License-Identifier: MIT
#include "core/mac/Mac.h"

namespace loraicn {

void Mac::connect() {
    ItemHandler::connect();
    pan_ = &peer<Pan>("panModule");
    radio_ = &peer<Transceiver>("radioModule");
    radio_->setFilter({pan_->id(), address_});
    if (enforces_) radio_->noteEnforcement();
    pan_->claimAddress(address_, *this);
    if (isGateway(address_)) pan_->addGateway(address_, *radio_);
}

void Mac::join(const LinkNeeds& needs, bool wantsSlots) {
    needs_ = needs;
    if (isGateway(address_)) return;
    const LinkNeeds shown = wantsSlots ? needs : LinkNeeds{.identity = needs.identity};
    // The layer above may connect first, so pan_ is not set yet.
    peer<Pan>("panModule").addNode({address_, shown, gateway_});
}

void Mac::requireFrameSize(std::size_t size, std::size_t limit, const char* standard,
                           const std::vector<std::string>& culprits) {
    if (size > limit)
        throw ParameterError(culprits, text("the frame would be ", size, " bytes, but ", standard,
                                            " allows ", limit));
}

void Mac::reserveForBeacons(Hertz channel, std::size_t frameSize, Time interval) {
    beaconChannel_ = channel;
    beaconReserve_ = airtime(frameSize) * ((std::chrono::hours{1} / interval) + 1);
}

Time Mac::clearFrom(Hertz channel, std::size_t frameSize, bool isBeacon) const {
    if (!enforces_) return now();
    const bool yields = !isBeacon && radio_->inOneSubBand(channel, beaconChannel_);
    const Time clear =
        radio_->clearFrom(channel, airtime(frameSize), yields ? beaconReserve_ : Time{0});
    const Time tick = host().resolution();
    return inTicks(after(tick - Time{1}, clear), tick);
}

}  // namespace loraicn
