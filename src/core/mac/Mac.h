// SPDX-License-Identifier: MIT
#pragma once

#include <set>

#include "core/items/ItemHandler.h"
#include "core/mac/MacService.h"
#include "core/mac/Pan.h"
#include "core/phy/RadioMessages.h"

namespace loraicn {

/// What all MACs have in common: an address in a Pan, a radio, and its duty cycle.
class Mac : public ItemHandler, public MacService {
public:
    using ItemHandler::ItemHandler;

    Address address() const final { return address_; }
    Address firstGateway() const override { return gateway_; }
    const std::vector<Member>& nodes() const final { return pan_->nodesOf(address_); }
    void stayAwake(const void* caller, bool awake) final {
        if (awake ? wakers_.insert(caller).second : wakers_.erase(caller) > 0) onWakersChanged();
    }
    virtual std::size_t queueLength() const = 0;

    const Pan& pan() const { return *pan_; }
    const LinkNeeds& needs() const { return needs_; }
    const Transceiver& radio() const { return *radio_; }
    Time airtime(std::size_t frameSize) const { return radio_->airtime(frameSize); }
    void toRadio(MessagePtr request) { host().send(lower_, std::move(request)); }
    void discard(const Cargo& cargo, Loss cause) const { drop(cargo, cause); }

    /// When the duty cycle lets a frame start: now, unless it is enforced. It leaves room for the
    /// beacons of an hour, unless the frame is one.
    Time clearFrom(Hertz channel, std::size_t frameSize, bool isBeacon = false) const;
    bool mayTransmit(Hertz channel, std::size_t frameSize, bool isBeacon = false) const {
        return clearFrom(channel, frameSize, isBeacon) == now();
    }
    void noteDutyCycleWait(Time wait) const { emit(waitSignal_, wait); }
    /// A beacon or an acknowledgement, which cannot wait, is left out.
    void noteDutyCycleSkip() const { emit(skipSignal_); }

    void connect() override;
    std::string label() const override { return text(queueLength(), " queued"); }

protected:
    bool isKeptAwake() const { return !wakers_.empty(); }
    virtual void onWakersChanged() {}
    /// Tells the Pan of a node, with the slots that it wants.
    void join(const LinkNeeds& needs, bool wantsSlots);
    void reserveForBeacons(Hertz channel, std::size_t frameSize, Time interval);
    static void requireFrameSize(std::size_t size, std::size_t limit, const char* standard,
                                 const std::vector<std::string>& culprits);
    Pan& mutablePan() const { return *pan_; }

    const Port upper_ = port("upperLayer");
    const Port lower_ = port("lowerLayer");

private:
    const Address address_ =
        static_cast<Address>(parameters().integer("address", 0, kNoAddress - 1));
    const Address gateway_ =
        static_cast<Address>(parameters().integer("gatewayAddress", 0, kNoAddress - 1));
    const bool enforces_ =
        parameters().choice<bool>("dutyCycle", {{"report", false}, {"enforce", true}});
    const Signal waitSignal_ = signal("dutyCycleWait");
    const Signal skipSignal_ = signal("dutyCycleSkip");

    Pan* pan_ = nullptr;
    Transceiver* radio_ = nullptr;
    LinkNeeds needs_;
    std::set<const void*> wakers_;
    Hertz beaconChannel_ = kNoChannel;
    Time beaconReserve_{};
};

}  // namespace loraicn
