// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>

#include "core/mac/CapAccess.h"
#include "core/mac/GtsAccess.h"
#include "core/mac/Muting.h"
#include "core/mac/PendingFrames.h"
#include "core/mac/RestartDetector.h"
#include "core/mac/StationPlan.h"
#include "core/mac/formation/Formation.h"

namespace loraicn {

/// An IEEE 802.15.4 DSME MAC. It frames payloads, hands them to the CAP or a GTS, and sends or
/// tracks the beacons. Its Formation decides with whom, and in which cells.
class DsmeMac : public FormingMac, private PanFollower {
public:
    using FormingMac::FormingMac;

    Address firstGateway() const override {
        return pan().formsItself() ? kNoAddress : Mac::firstGateway();
    }
    std::vector<Address> firstNodes() const override {
        return pan().formsItself() && !expectsOldNodes() ? std::vector<Address>{}
                                                         : Mac::firstNodes();
    }
    std::string_view linkLayer() const override { return "DSME"; }
    bool hasSuperframes() const override { return true; }
    std::size_t gtsQueueCapacity() const override { return gts_.capacity(); }
    RateUse rateUse() const override { return RateUse::PerCell; }
    double emptySlots() const override { return std::max(0.0, gts_.emptySlots()); }
    Timing timing() const final {
        return {pan().superframes(), clock_, pan().hasDriftingClocks() ? guard() : Time{0}};
    }
    void provide(const LinkNeeds& needs) override { join(needs, true); }
    std::size_t capacity(Access access) const override {
        return capacityAt(slowestRate(access), access);
    }
    std::size_t capacityTo(Address to, Access access) const override {
        return capacityAt(rateTo(to, access), access);
    }
    void requireFit(std::size_t payloadSize, Access access,
                    std::vector<std::string> culprits) const override;
    Time cycle() const override { return pan().superframes().multisuperframe(); }
    int retryCycles(Access access) const override {
        return access == Access::Cfp && gtsAck_ ? gts_.maxRetries() : 0;
    }
    Time expectedArrival(Address from, Address to, Access access, Time ready,
                         std::size_t turns) const override;
    bool hasRoom(Address to, Access access) const override {
        if (access == Access::Pending) return pending_.hasRoom();
        return access == Access::Cfp && gts_.hasCellTo(to) ? gts_.hasRoom() : cap_.hasRoom();
    }
    bool hasRoomFor(Address to, Access access, int priority, Time deadline) const override;
    std::size_t queueLength() const override {
        return cap_.queue().size() + gts_.length() + held_.size() + pending_.size();
    }
    std::string whyNoPendingFrames() const override {
        return pan().followsOpenDsme() ? "openDSME's profile has none" : "";
    }
    bool hasMuted(Address child) const override { return muting_.has(child); }

    const std::vector<Link>& links() const override { return links_; }
    void addLink(const Link& link) override;
    void removeLink(const Link& link) override;
    void releaseLink(const Link& link) override;
    void stopHolding(Address neighbour) override { sendHeld(neighbour, Access::Cap); }
    std::size_t backlogTo(Address neighbour) const override {
        return gts_.hasCellTo(neighbour) ? gts_.lengthTo(neighbour) : 0;
    }
    void watchCells() override { watchesCells_ = true; }
    void listenForStrays(bool listens) override;
    void trackBeacons(Address gateway, int beaconSlot) override;
    void setAssociated(bool associated) override;
    void setInStep(bool inStep) override;
    Time timeInStep() const override;
    bool keepsPerfectTime() const override { return drift_ == 0 && !pan().hasDriftingClocks(); }
    void startBeacons(int beaconSlot) override;
    void noticeBeacons() override;
    bool noticesBeacons() const override {
        return isCoordinator() || (noticesBeacons_ && beacon_.running());
    }
    void onTreeChanged() override {
        formation_->onTreeChanged();
        Mac::onTreeChanged();
    }
    void noteChild(Address node, bool joined) override {
        send<AssociationNotice>(upper_, node, joined, Relation::Child);
    }
    void sendCommand(Address destination, const Command& command) override;
    void listenInCap(bool listens) override;

    void start() override;
    void setPower(bool on) override;
    void receive(Port port, MessagePtr message) override;
    void finish() override;
    void visitHeldItems(const ItemVisitor& visit) const override;
    void describe(Fields& fields) const override;

private:
    /// How many symbols ahead a beacon is put together: openDSME's pre-event shift on LoRa.
    static constexpr int kPreparationSymbols = 40;

    Time beaconPreparation() const { return pan().superframes().symbol * kPreparationSymbols; }
    std::size_t frameSize(std::size_t payloadSize, Access access) const;
    DataRate rateTo(Address to, Access access) const;
    /// Among the stations to which it may have to send in that way.
    DataRate slowestRate(Access access) const;
    /// The time that a frame needs in its slot or CAP, and the time that there is.
    std::pair<Time, Time> timeFor(std::size_t size, Access access, DataRate rate) const;
    bool fits(std::size_t payloadSize, Access access, DataRate rate) const;
    /// As fits(), but it remembers the largest payload that has.
    bool fitsAgain(std::size_t payloadSize, Access access, DataRate rate);
    std::size_t capacityAt(DataRate rate, Access access) const;
    void startClock();
    void setClockBy(const MacFrame& beacon, const Reception& reception);
    std::shared_ptr<MacFrame> makeFrame(PayloadPtr payload, Address destination,
                                        std::uint8_t& sequence) const;
    void onWakersChanged() override { updatePlan(); }
    Loss whyLinkIsDown() const override;
    void requireChannels() const;
    void updatePlan();
    void dropLinks();
    void onGatewaysOutside() override;
    void onRestructured() override;
    bool canWorkWith(const Superframes& superframes, const ChannelPlan& channels) const override;

    void onDataRequest(DataRequest& request);
    bool negotiatesWith(Address neighbour) const {
        return started_ && formation_->negotiatesWith(neighbour);
    }
    void enqueue(QueuedFrame&& queued, Access access);
    void sendHeld(Address neighbour, Access access);
    void onFrame(MacFramePtr frame, const Reception& reception);
    void onBeacon(const MacFrame& beacon, const Reception& reception);
    void onOwnBeacon(const MacFrame& beacon);
    void onCommand(const MacFrame& frame);
    bool hasChild(Address station) const override {
        return pan().formsItself() ? formation_->serves(station)
                                   : Mac::hasChild(station) || formation_->hasGuest(station);
    }
    Address parent() const override { return gateway_; }
    bool isAssociated() const override { return associated_; }
    void learnCoordinator(Address source, const Command& command);
    Hertz noteArrival(const MacFrame& frame, const Reception& reception);
    Hertz noteStray(const MacFrame& frame, std::int64_t slot);
    bool hasLinkIn(int gts) const {
        return std::ranges::any_of(links_, [&](const Link& link) { return link.cell.gts == gts; });
    }
    void sendBeacon();
    /// Also drops what waits for one.
    void stopBeacons();
    void awaitBeaconSlot(Time from);
    void reserveAirtimeForBeacons();
    void onCapDone(const MacFrame& frame, SendStatus status);

    void requireSleepFits() const;
    void listPending(std::vector<Address>& listed);
    Time endOfPolling(Time from) const;
    void pollFrom(Time time);
    void poll();
    void onPolledFrame(const MacFrame& frame, const Reception& reception);
    void endPolling();
    bool skipsBeacons() const { return skipBeacons_ > 0 && isChild() && !isRelay(); }
    /// Of those that it means to hear.
    Time beaconsApart() const;
    /// What it adds to guardTime for a clock that was last set so long ago.
    Time guardAfter(Time sinceBeacon) const;
    Time guard() const {
        return skipsBeacons() ? guardTime_ + guardAfter(beaconsApart()) : guardTime_;
    }
    void skipNextBeacons();
    void awaitBeacon();
    void wakeForBeacon();
    void endSkipping();
    void setSkipping(bool skipping);

    void startMuting();
    void requireMutable(Address node) const;
    void mute(Address node);
    void tellMuted(std::vector<Address>& listed);
    bool isDismissal(const MacFrame& frame) const;
    void obeyDismissal();

    const bool gtsAck_ = parameters().flag("gtsAck");
    const bool capAck_ = parameters().flag("capAck");
    const int maxMissedBeacons_ = parameters().integer("maxMissedBeacons", 1, 1'000'000);
    const double drift_ = parameters().real("clockDrift", -1e5, 1e5) * 1e-6;
    const Time clockOffset_ =
        fromSeconds(parameters().real("clockOffset", -1, 1), host().resolution());
    const Time guardTime_ =
        fromSeconds(parameters().real("guardTime", 0, 100), host().resolution());
    const int skipBeacons_ = parameters().integer("skipBeacons", 0, 10'000);
    const double tolerance_ = parameters().real("clockTolerance", 0, 1e4) * 1e-6;
    Clock clock_;
    // Both sequence numbers start at random, as the standard asks.
    std::uint8_t dataSequence_ = static_cast<std::uint8_t>(rng().next());
    std::uint8_t beaconSequence_ = static_cast<std::uint8_t>(rng().next());

    Acknowledger acknowledger_{host(), *this};
    CapAccess cap_{host(), *this, acknowledger_};
    GtsAccess gts_{host(), *this, acknowledger_, [this](const Link& link, bool unanswered) {
                       formation_->onGtsFrame(link, unanswered);
                   }};
    std::unique_ptr<Formation> formation_;

    bool started_ = false;
    bool on_ = true;
    bool associated_ = false;
    bool inStep_ = true;

    bool formationListens_ = false;
    bool watchesCells_ = false;
    bool hearsStrays_ = false;
    Address gateway_ = kNoAddress;
    int beaconSlot_ = StationPlan::kNoBeacon;  ///< That of the gateway or relay that it follows.
    int ownBeaconSlot_ = StationPlan::kNoBeacon;
    bool noticesBeacons_ = false;
    /// For the CAP and the CFP, where the time structure is fixed.
    std::array<std::pair<DataRate, std::size_t>, 2> knownToFit_{};
    std::vector<Link> links_;
    std::vector<QueuedFrame> held_;  ///< For a cell that is being negotiated.

    /// What the next beacon carries, and the broadcast that it announces.
    std::optional<QueuedFrame> inBeacon_;
    std::optional<QueuedFrame> indirect_;
    Timer beacon_{host(), "beacon", [this] { sendBeacon(); }};
    Timer beaconNotice_{host(), "beacon notice", [this] { send<BeaconNotice>(upper_); }};
    Timer wakeForCap_{host(), "wake for the CAP", [this] {
                          send<ListenRequest>(lower_, commonMode(), timing().capFrom(now()).end);
                      }};
    bool awaitsBroadcast_ = false;
    RestartDetector restarts_;

    PendingFrames pending_{host(), *this, cap_};
    Timer endOfPolls_{host(), "end of polls", [this] { stayAwake(&pending_, false); }};
    Timer poll_{host(), "poll", [this] { poll(); }};
    Timer pollTimeout_{host(), "poll timeout", [this] { endPolling(); }};

    bool skipping_ = false;
    Time lastBeacon_{};  ///< The start of its slot, by the station's clock.
    Time nextBeacon_{};  ///< Likewise.
    Timer rest_{host(), "skip beacons", [this] { setSkipping(true); }};
    Timer wakeForBeacon_{host(), "wake for a beacon", [this] { wakeForBeacon(); }};

    Muting muting_{host()};
    bool refuses_ = false;    ///< It is dropping the frames for a node that it mutes.
    bool dismissed_ = false;  ///< It has been told that it is muted.
    Timer muteListed_{host(), "mute", [this] {
                          for (const Address node : muting_.listed()) mute(node);
                      }};
};

}  // namespace loraicn
