// SPDX-License-Identifier: MIT
// The part of DsmeMac that keeps the state of a station: power, association, cells and waking.
#include <algorithm>

#include "core/mac/DsmeMac.h"
#include "core/mac/formation/CommandCodec.h"

namespace loraicn {
namespace {

TraceEvent gtsEvent(TraceEvent::Kind kind, const Link& link) {
    return {.kind = kind,
            .channel = link.cell.channel,
            .gts = link.cell.gts,
            .sender = link.sender,
            .receiver = link.receiver};
}

}  // namespace

void DsmeMac::start() {
    if (gtsAck_ && radio().demodulators() > 1)
        throw ParameterError({"gtsAck", radio().path() + ".demodulators"},
                             "one transmitter cannot acknowledge for several demodulators at once");
    requireChannels();
    startClock();
    requireSleepFits();
    const bool mayBeParent = isCoordinator() || isInTree();
    if (mayBeParent) startMuting();
    if (mayBeParent && (needs().pendingFrames || muting_.isInUse()))
        cap_.observe(
            [this](const MacFrame& frame, SendStatus status) { onCapDone(frame, status); });
    watchesCells_ = pan().formsItself();
    if (pan().formsItself() || (isInTree() && pan().tree()->takesChildren()))
        requireFit(largestCommandSize(pan()), Access::Cap, {});
    if (isChild()) mutablePan().addFollower(*this);
    if (isCoordinator()) {
        mutablePan().noteRunningGateway();
        listenForStrays(pan().followsOpenDsme());
        requireFit(0, Access::Beacon, {});
        noticesBeacons_ = needs().beaconNotices;
        reserveAirtimeForBeacons();
    }
    if (isInTree())
        formation_ = makeTreeFormation(host(), *this);
    else if (!pan().formsItself())
        formation_ = makeStaticFormation(host(), *this);
    else
        formation_ = isCoordinator() ? makeGatewayFormation(host(), *this)
                                     : makeNodeFormation(host(), *this);
    if (!isInTree() && !pan().formsItself()) ignorePower();
    formation_->start();
    started_ = true;
    updatePlan();
}

void DsmeMac::startClock() {
    clock_ = pan().clock();
    if (pan().hasDriftingClocks())
        clock_ = {now(), clock_.readingAt(now()) + clockOffset_,
                  isChild() ? drift_ : clock_.drift(), host().resolution()};
    else if (clockOffset_ != Time{0})
        host().warnAbout({"clockOffset"}, "clockOffset does nothing unless clocks is \"drifting\"");
    const double error =
        (std::abs(clock_.drift() - pan().clock().drift()) * toSeconds(beaconsApart()));
    if (skipsBeacons() && error > toSeconds(guard()))
        host().warnAbout({"clockTolerance", "clockDrift", "skipBeacons"},
                         "some nodes' clocks drift by more than their guard allows for while they "
                         "skip beacons, so they will miss slots and beacons; raise clockTolerance");
    else if (isChild() && error > toSeconds(guard()))
        host().warnAbout({"guardTime", pan().path() + ".beaconOrder", "clockDrift"},
                         "some nodes' clocks drift by more than guardTime from one beacon to the "
                         "next, so they will "
                         "miss slots and beacons; raise guardTime, or lower beaconOrder");
}

void DsmeMac::setClockBy(const MacFrame& beacon, const Reception& reception) {
    clock_ = {reception.end - airtime(beacon.size(), reception.rate),
              beacon.descriptor.timestamp + clockOffset_, drift_, host().resolution()};
    gts_.onClockSet();
    if (beacon_.running()) awaitBeaconSlot(now());
    updatePlan();
}

// With ideal clocks nothing shifts, so the drift counts against the guard time instead.
Time DsmeMac::timeInStep() const {
    const Time patience =
        pan().superframes().timeToMiss(maxMissedBeacons_ + (skipsBeacons() ? skipBeacons_ : 0));
    const bool driftsOut =
        !pan().hasDriftingClocks() && std::abs(drift_) * toSeconds(patience) > toSeconds(guard());
    return driftsOut ? fromSeconds(toSeconds(guard()) / std::abs(drift_), host().resolution())
                     : patience;
}

void DsmeMac::setInStep(bool inStep) {
    if (std::exchange(inStep_, inStep) == inStep) return;
    log(inStep ? "is in step again" : "has missed too many beacons, and falls silent");
    if (!inStep) {
        dropLinks();
        cap_.clear();
        pending_.onCapCleared();
        wakeForCap_.cancel();
        endPolling();
        endSkipping();
    }
    updatePlan();
}

// A node that is silent because it stands out of range loses its items to the distance.
Loss DsmeMac::whyLinkIsDown() const {
    if (refuses_ || (dismissed_ && on_)) return Loss::Refused;
    if (!on_ || inStep_ || !pan().hasStation(gateway_)) return Loss::LinkDown;
    const auto margin = pan().station(gateway_).radio->marginAt(radio(), commonMode().rate);
    return margin.value_or(0) < 0 ? Loss::TooWeak : Loss::LinkDown;
}

void DsmeMac::requireChannels() const {
    const ChannelPlan& channels = pan().channels();
    requireSubBand(radio(), channels.common, pan().path() + ".commonChannel");
    if (isChild() && !isInTree() && !needs().transmitSlot && !needs().receiveSlot &&
        !needs().isSink)
        return;
    for (int i = 0; i < channels.gtsChannels; ++i)
        requireSubBand(radio(), channels.frequencyOf(i),
                       pan().path() + (i == 0 ? ".gtsChannel" : ".numGtsChannels"));
}

void DsmeMac::onGatewaysOutside() {
    if (pan().formsItself()) return;
    formation_->stop();
    formation_ = makeFollowerFormation(host(), *this);
    formation_->stop();
    if (on_) formation_->start();
}

void DsmeMac::onRestructured() {
    if (on_) formation_->onRestructured();
    updatePlan();
}

bool DsmeMac::canWorkWith(const Superframes& superframes, const ChannelPlan& channels) const {
    for (int channel = 0; channels.hops && channel < channels.gtsChannels; ++channel)
        if (radio().isRegulated() && !radio().hasSubBandFor(channels.frequencyOf(channel)))
            return false;
    return cap_.fits(MacCommand::kLargestFrame, superframes);
}

void DsmeMac::setPower(bool on) {
    on_ = on;
    if (on) {
        beaconSequence_ = static_cast<std::uint8_t>(rng().next());
        cap_.reseed();
        if (!dismissed_) formation_->start();
    } else {
        formation_->stop();
        setAssociated(false);
        cap_.clear();
        endPolling();
        endSkipping();
        acknowledger_.reset();
        wakeForCap_.cancel();
        stopBeacons();
        forgetCoordinators();
        send<ListenRequest>(lower_, kNoChannel, now());
    }
    updatePlan();
}

void DsmeMac::finish() {
    Mac::finish();
    formation_->finish();
    if (isCoordinator()) return;
    emit(signal("unjoined"), !formation_->hasJoined());
    if (!formation_->hasJoined())
        warnOfResult(
            "some nodes never joined with all of their cells: no gateway in range had room, "
            "or the run was too short; nodes_unjoined counts them");
}

void DsmeMac::updatePlan() {
    if (!started_) return;
    StationPlan::ReceiverUse use{.commonRate = commonMode().rate};
    if (on_) {
        const int watched =
            pan().formsItself() ? StationPlan::kEveryBeacon : StationPlan::kNoBeacon;
        if (!skipping_ && (inStep_ || keepsPerfectTime()))
            use.beaconSlot = isCoordinator() ? watched : beaconSlot_;
        use.cap = inStep_ && (isCoordinator() || formationListens_ ||
                              (associated_ && (isKeptAwake() || needs().listenInCap)));
        for (const Link& link : links_) {
            if (link.receiver != address()) continue;
            use.receiveCells.push_back(link.cell);
            use.cellRates.push_back(pan().modes().modeOf(link, kNoChannel).rate);
        }
        for (int gts = 0; hearsStrays_ && gts < pan().superframes().gtsCount(); ++gts)
            if (!hasLinkIn(gts)) use.receiveCells.push_back({gts, homeChannel(gts)});
    }
    StationPlan plan(pan().superframes(), pan().channels(), use);
    if (clock_.isTrue())
        send<PlanRequest>(lower_, std::make_shared<StationPlan>(std::move(plan)));
    else
        send<PlanRequest>(lower_, std::make_shared<ClockedPlan>(
                                      std::move(plan), clock_, pan().superframes().slot(),
                                      std::min(timing().guard, guardTime_)));
}

void DsmeMac::listenInCap(bool listens) {
    if (std::exchange(formationListens_, listens) != listens) updatePlan();
}

void DsmeMac::listenForStrays(bool listens) {
    if (listens) watchCells();
    if (std::exchange(hearsStrays_, listens) != listens) updatePlan();
}

void DsmeMac::addLink(const Link& link) {
    if (muting_.has(link.sender) || muting_.has(link.receiver)) return;
    trace([&] { return gtsEvent(TraceEvent::Kind::GtsAllocated, link); });
    links_.push_back(link);
    if (isCoordinator()) mutablePan().show(link, true);
    if (link.sender != address() || hearsStrays_) updatePlan();
    if (link.sender != address()) return;
    gts_.add(link);
    sendHeld(link.receiver, Access::Cfp);
}

void DsmeMac::removeLink(const Link& link) {
    trace([&] { return gtsEvent(TraceEvent::Kind::GtsDeallocated, link); });
    std::erase(links_, link);
    if (isCoordinator()) mutablePan().show(link, false);
    if (link.sender == address()) gts_.remove(link);
    if (link.sender != address() || hearsStrays_) updatePlan();
}

void DsmeMac::releaseLink(const Link& link) {
    std::vector<QueuedFrame> stranded;
    if (link.sender == address()) stranded = gts_.takeStranded(link);
    removeLink(link);
    for (QueuedFrame& queued : stranded) {
        queued.keepsPlace = false;
        enqueue(std::move(queued), Access::Cfp);
    }
}

void DsmeMac::dropLinks() {
    while (!links_.empty()) removeLink(Link(links_.back()));
}

void DsmeMac::trackBeacons(Address gateway, int beaconSlot) {
    gateway_ = gateway;
    beaconSlot_ = gateway == kNoAddress ? StationPlan::kNoBeacon : beaconSlot;
    restarts_ = {};
    endPolling();
    endSkipping();
    if (gateway == kNoAddress) {
        cap_.clear();
        pending_.onCapCleared();
    }
    updatePlan();
}

void DsmeMac::setAssociated(bool associated) {
    if (!associated) dropLinks();
    const bool before = std::exchange(associated_, associated);
    if (!started_ || !(before || associated)) return;
    log(associated ? "is associated with " : "has lost ", gateway_);
    // A muted node keeps its route, so that its items come here and get their cause.
    if (!dismissed_) send<AssociationNotice>(upper_, gateway_, associated);
    updatePlan();
}

void DsmeMac::startBeacons(int beaconSlot) {
    if (std::exchange(ownBeaconSlot_, beaconSlot) == beaconSlot && beacon_.running()) return;
    beacon_.setAt(timing().beaconStartFrom(now(), beaconSlot));
    if (isChild()) reserveAirtimeForBeacons();
}

void DsmeMac::stopBeacons() {
    if (isInTree()) send<SubtreeNotice>(upper_);
    beacon_.cancel();
    beaconNotice_.cancel();
    for (auto* place : {&inBeacon_, &indirect_})
        if (const auto queued = std::exchange(*place, {})) confirm(*queued, SendStatus::LinkDown);
    for (const QueuedFrame& queued : pending_.take(kBroadcast))
        confirm(queued, SendStatus::LinkDown);
}

void DsmeMac::noticeBeacons() {
    if (std::exchange(noticesBeacons_, true) || !beacon_.running()) return;
    reserveAirtimeForBeacons();
    awaitBeaconSlot(beacon_.due());
}

void DsmeMac::reserveAirtimeForBeacons() {
    const std::size_t largest =
        frameSize(noticesBeacons_ ? capacity(Access::Beacon) : 0, Access::Beacon);
    reserveForBeacons(commonMode(), largest, pan().superframes().beaconInterval());
}

}  // namespace loraicn
