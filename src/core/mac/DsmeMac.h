// SPDX-License-Identifier: MIT
#pragma once

#include <array>

#include "core/items/ItemHandler.h"
#include "core/mac/CapAccess.h"
#include "core/mac/GtsAccess.h"
#include "core/mac/MacService.h"
#include "core/mac/StationPlan.h"

namespace loraicn {

/// An IEEE 802.15.4 DSME MAC that starts associated. It frames payloads, hands them to the CAP or
/// a GTS, and sends or follows the beacons.
class DsmeMac : public ItemHandler, public MacService, private MacContext {
public:
    explicit DsmeMac(Host& host);

    Address address() const override { return address_; }
    void provide(const LinkNeeds& needs) override;
    const std::vector<Member>& nodes() const override { return pan_->nodes(); }
    std::size_t capacity(Access access) const override;
    void requireFit(std::size_t payloadSize, Access access,
                    std::vector<std::string> culprits) const override;

    Time cycle() const override { return pan_->superframes().multisuperframe(); }
    Time expectedArrival(Address from, Address to, Access access, Time ready,
                         std::size_t turns) const override;
    void stayAwake(bool awake) override;

    std::size_t queueLength() const { return cap_.queue().size() + gts_.length(); }

    void connect() override;
    void start() override;
    void receive(Port port, MessagePtr message) override;
    void visitHeldItems(const ItemVisitor& visit) const override;
    std::string label() const override { return text(queueLength(), " queued"); }
    void describe(Fields& fields) const override;

private:
    const Pan& pan() const override { return *pan_; }
    Time airtime(std::size_t frameSize) const override {
        return radio_->modulation().airtime(frameSize);
    }
    void toRadio(MessagePtr request) override { host().send(lower_, std::move(request)); }
    void discard(const MacFrame& frame, Loss cause) override { drop(frame, cause); }

    bool isCoordinator() const { return address_ == kCoordinator; }
    bool fits(std::size_t payloadSize, Access access) const;
    std::shared_ptr<MacFrame> makeFrame(PayloadPtr payload, Address destination,
                                        std::uint8_t& sequence) const;
    void onDataRequest(DataRequest& request);
    void onFrame(MacFramePtr frame);
    void sendBeacon();

    const Address address_;
    const Port upper_ = port("upperLayer");
    const Port lower_ = port("lowerLayer");
    Pan* pan_ = nullptr;
    Transceiver* radio_ = nullptr;
    LinkNeeds needs_;
    StationPlan::Duties duties_;

    // Both sequence numbers start at random, as the standard asks.
    std::uint8_t dataSequence_ = static_cast<std::uint8_t>(rng().next());
    std::uint8_t beaconSequence_ = static_cast<std::uint8_t>(rng().next());
    CapAccess cap_{host(), *this};
    GtsAccess gts_{host(), *this};

    PayloadPtr beaconPayload_;
    PayloadPtr indirectPayload_;
    Timer beacon_{host(), "beacon", [this] { sendBeacon(); }};
    Timer beaconNotice_{host(), "beacon notice", [this] { send<BeaconNotice>(upper_); }};
    Timer wakeForBroadcast_{host(), "wake for broadcast", [this] {
                                send<ListenRequest>(lower_, pan_->commonChannel(),
                                                    pan_->superframes().capFrom(now()).end);
                            }};
    bool awaitsBroadcast_ = false;
};

}  // namespace loraicn
