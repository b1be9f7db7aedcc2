// SPDX-License-Identifier: MIT
#pragma once

#include <set>

#include "core/items/ItemHandler.h"
#include "core/mac/FrameQueue.h"
#include "core/mac/MacService.h"
#include "core/mac/Pan.h"
#include "core/mac/Timing.h"
#include "core/phy/RadioMessages.h"

namespace loraicn {

/// What all MACs have in common: an address in a Pan, a radio, and its duty cycle.
class Mac : public ItemCarrier, public MacService, public TreeStation {
public:
    using ItemCarrier::ItemCarrier;

    Address address() const final { return address_; }
    void setUser(MacUser& user) final { user_ = &user; }
    bool isCoordinator() const final { return isCoordinator_; }
    /// Whether it associates with a gateway or a relay.
    bool isChild() const { return !isCoordinator_; }
    /// From start() on: whether it is a child that has children of its own.
    bool isRelay() const {
        return isChild() && isInTree() && !pan_->tree()->tree().childrenOf(address_).empty();
    }
    bool isInTree() const final { return pan_->isTree(); }
    std::vector<Descendant> descendants() const final;
    void onTreeChanged() override { send<SubtreeNotice>(upper_); }
    Address firstGateway() const override { return pan_->parentOf(address_); }
    std::vector<Address> firstNodes() const override;
    /// Whether the study names a node's gateway, rather than leaving it to the Pan.
    bool namesItsGateway() const {
        return gateway_ != kNoAddress && gateway_ != Member::kFirstGateway;
    }
    std::vector<Address> directNeighbours() const final {
        return pan_->directNeighboursOf(address_);
    }
    Address sink() const final { return sink_; }
    const void* network() const final { return pan_; }
    void stayAwake(const void* caller, bool awake) final {
        if (awake ? wakers_.insert(caller).second : wakers_.erase(caller) > 0) onWakersChanged();
    }
    void noteStartUp() final;

    /// The callback hears of each noteStartUp().
    void onStartUp(std::function<void()> callback) { startUpObserver_ = std::move(callback); }

    virtual std::size_t queueLength() const = 0;

    /// The stations of a PAN must agree on it.
    virtual std::string_view linkLayer() const = 0;
    virtual bool hasSuperframes() const { return false; }
    virtual std::size_t gtsQueueCapacity() const { return 0; }
    virtual RateUse rateUse() const { return RateUse::One; }
    /// The slots that it has had for sending so far, and has left empty.
    virtual double emptySlots() const { return 0; }
    /// From start() on: that of a node's own frames, now.
    virtual int spreadingFactor() const;

    /// From start() on: the station to which a node sends now, or kNoAddress while it has none.
    Address uplink() const { return isAssociated() ? parent() : kNoAddress; }

    const Pan& pan() const { return *pan_; }
    /// From start() on.
    virtual Timing timing() const { return {pan_->superframes()}; }
    /// That of beacons and the CAP.
    PhyMode commonMode() const {
        return {pan_->commonChannel(), pan_->modes().commonRateAt(address_)};
    }
    const LinkNeeds& needs() const { return needs_; }
    const Transceiver& radio() const { return *radio_; }
    void ignorePower() { radio_->ignorePower(); }
    Time airtime(std::size_t frameSize, DataRate rate = {}) const {
        return radio_->airtime(frameSize, rate);
    }
    /// Sends a frame now, and then listens for `replyWindow`. The radio must not be sending.
    void transmit(AirFramePtr frame, const PhyMode& mode, Time replyWindow = {}) {
        sendsUntil_ = now() + airtime(frame->finalSize(), mode.rate);
        send<TransmitRequest>(lower_, std::move(frame), mode, replyWindow);
    }
    bool isSending() const { return now() < sendsUntil_; }
    Time sendsUntil() const { return sendsUntil_; }

    void toRadio(MessagePtr request) { host().send(lower_, std::move(request)); }

    const QueuePolicy& queuePolicy() const { return *queuePolicy_; }
    /// The MAC is done with a frame, which must have left its queue. This notes a loss in the
    /// ledger, and tells the layer above.
    void confirm(const QueuedFrame& queued, SendStatus status) const;
    /// Whether a newcomer may join a queue. If that is `full`, a less urgent frame gives way to it,
    /// or else it is refused. The frame that loses is confirmed as QueueFull.
    bool makeRoom(FrameQueue& queue, bool full, const QueuedFrame& newcomer) const;

    /// A static network is configured with its coordinators, and any other hears of them.
    void noteCoordinator(Address address) { coordinators_.insert(address); }
    void configureCoordinators();

    /// When the duty cycle lets a frame start: now, unless it is enforced. It leaves room for the
    /// beacons of an hour, unless the frame is one.
    Time clearFrom(const PhyMode& mode, std::size_t frameSize, bool isBeacon = false) const;
    bool mayTransmit(const PhyMode& mode, std::size_t frameSize, bool isBeacon = false) const {
        return clearFrom(mode, frameSize, isBeacon) == now();
    }
    void noteDutyCycleWait(Time wait) const { emit(waitSignal_, wait); }
    /// A beacon or an acknowledgement, which cannot wait, is left out.
    void noteDutyCycleSkip() const { emit(skipSignal_); }

    void connect() override;
    void finish() override;
    std::string label() const override { return text(queueLength(), " queued"); }

protected:
    /// Whether a broadcast is meant for this station. A coordinator heeds its own children. A child
    /// heeds its parent, and any station that it does not know to be another coordinator.
    bool heedsBroadcastOf(Address source) const {
        if (isCoordinator() && hasChild(source)) return true;
        return isChild() && (source == parent() || !coordinators_.contains(source));
    }
    virtual bool hasChild(Address station) const { return pan_->gatewayOf(station) == address_; }
    virtual Address parent() const { return firstGateway(); }
    virtual bool isAssociated() const { return isChild(); }
    virtual Loss whyLinkIsDown() const { return Loss::LinkDown; }
    void forgetCoordinators() { coordinators_.clear(); }

    /// Takes the payload out of a request.
    QueuedFrame takeOn(DataRequest& request) const;
    /// As confirm(), but the caller has seen to the ledger.
    void tellUser(const QueuedFrame& queued, SendStatus status) const {
        if (user_ != nullptr && queued.handle) user_->onSent(*queued.handle, status);
    }

    bool isKeptAwake() const { return !wakers_.empty(); }
    virtual void onWakersChanged() {}
    /// Tells the Pan of a node, with the slots that it wants.
    void join(const LinkNeeds& needs, bool wantsSlots);
    void reserveForBeacons(const PhyMode& mode, std::size_t frameSize, Time interval);
    /// Airtime outside every sub-band would escape the duty cycle. This checks the power there too.
    static void requireSubBand(const Transceiver& radio, Hertz channel,
                               const std::string& parameter);
    static void requireFrameSize(std::size_t size, std::size_t limit, const char* standard,
                                 const std::vector<std::string>& culprits);
    bool enforcesDutyCycle() const { return enforces_; }
    Pan& mutablePan() const { return *pan_; }

    const Port upper_ = port("upperLayer");
    const Port lower_ = port("lowerLayer");

private:
    void noteBusyChannel(const QueuedFrame& queued) const;

    Address readGatewayAddress() const;
    Address readSinkAddress() const;

    const Address address_ =
        static_cast<Address>(parameters().integer("address", 0, kNoAddress - 1));
    const bool isCoordinator_ = parameters().flag("isCoordinator");
    const Address gateway_ = readGatewayAddress();
    const Address sink_ = readSinkAddress();
    const bool enforces_ =
        parameters().choice<bool>("dutyCycle", {{"report", false}, {"enforce", true}});
    const Signal waitSignal_ = signal("dutyCycleWait");
    const Signal skipSignal_ = signal("dutyCycleSkip");

    Pan* pan_ = nullptr;
    Transceiver* radio_ = nullptr;
    MacUser* user_ = nullptr;
    const QueuePolicy* queuePolicy_ = &builtInQueuePolicy();
    std::set<Address> coordinators_;
    LinkNeeds needs_;
    std::set<const void*> wakers_;
    Hertz beaconChannel_ = kNoChannel;
    Time beaconReserve_{};
    Time sendsUntil_{};
    std::function<void()> startUpObserver_;
};

}  // namespace loraicn
