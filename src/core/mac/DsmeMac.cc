// SPDX-License-Identifier: MIT
#include "core/mac/DsmeMac.h"

#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(DsmeMac);

namespace {

/// How many symbols ahead a beacon is put together: openDSME's pre-event shift on LoRa.
constexpr int kBeaconLead = 40;

std::size_t frameSize(std::size_t payloadSize, Access access) {
    return payloadSize +
           (access == Access::Beacon ? MacFrame::kBeaconOverhead : MacFrame::kDataOverhead);
}

}  // namespace

DsmeMac::DsmeMac(Host& host)
    : ItemHandler(host),
      address_(static_cast<Address>(parameters().integer("address", 0, kNoAddress - 1))) {
    parameters().choice<bool>("dutyCycle", {{"report", true}});
}

void DsmeMac::connect() {
    ItemHandler::connect();
    pan_ = &peer<Pan>("panModule");
    radio_ = &peer<Transceiver>("radioModule");
    radio_->setFilter({pan_->id(), address_});
    if (isCoordinator()) pan_->setCoordinator(*radio_);
}

void DsmeMac::provide(const LinkNeeds& needs) {
    needs_ = needs;
    if (!isCoordinator()) peer<Pan>("panModule").associate({address_, needs});
}

void DsmeMac::start() {
    duties_.beacons = !isCoordinator();
    for (int gts = 0; gts < std::ssize(pan_->schedule()); ++gts) {
        const Link link = pan_->schedule()[gts];
        if (link.receiver == address_) duties_.receiveSlots.push_back(gts);
        if (link.sender == address_) gts_.addSlot(link.receiver, gts);
    }
    stayAwake(false);
    if (isCoordinator()) {
        requireFit(0, Access::Beacon, {});
        beacon_.setAt(now());
    }
}

void DsmeMac::stayAwake(bool awake) {
    duties_.cap = awake || isCoordinator() || needs_.listenInCap;
    send<PlanRequest>(lower_,
                      std::make_shared<StationPlan>(pan_->superframes(), pan_->commonChannel(),
                                                    pan_->gtsChannel(), duties_));
}

Time DsmeMac::expectedArrival(Address from, Address to, Access access, Time ready,
                              std::size_t turns) const {
    const Superframes& frames = pan_->superframes();
    if (access == Access::Beacon || access == Access::Indirect) {
        const Time interval = frames.beaconInterval();
        const Time beacon = interval * (((ready + symbols(kBeaconLead)) / interval) + 1 + turns);
        return access == Access::Beacon ? beacon + frames.slot() : frames.capFrom(beacon).end;
    }
    const auto& schedule = pan_->schedule();
    const auto link = std::find_if(schedule.begin(), schedule.end(), [&](Link each) {
        return each.sender == from && each.receiver == to;
    });
    if (access == Access::Cap || link == schedule.end())
        return frames.capFrom(ready + frames.slot()).end;
    if (from == address_) turns += gts_.lengthTo(to);
    return frames.gtsStartFrom(ready, static_cast<int>(link - schedule.begin())) +
           (cycle() * turns) + frames.slot();
}

bool DsmeMac::fits(std::size_t payloadSize, Access access) const {
    const std::size_t size = frameSize(payloadSize, access);
    if (size > MacFrame::kMaxSize) return false;
    if (access == Access::Cfp || access == Access::Beacon)
        return airtime(size) <= pan_->superframes().slot();
    return cap_.transactionTime(size, access == Access::Cap) < pan_->superframes().capLength();
}

std::size_t DsmeMac::capacity(Access access) const {
    std::size_t size = MacFrame::kMaxSize - frameSize(0, access);
    while (size > 0 && !fits(size, access)) --size;
    return size;
}

void DsmeMac::requireFit(std::size_t payloadSize, Access access,
                         std::vector<std::string> culprits) const {
    if (fits(payloadSize, access)) return;
    const std::size_t size = frameSize(payloadSize, access);
    if (size > MacFrame::kMaxSize)
        throw ParameterError(std::move(culprits),
                             text("the frame would be ", size, " bytes, but IEEE 802.15.4 allows ",
                                  MacFrame::kMaxSize));
    culprits.insert(culprits.begin(), pan_->path() + ".superframeOrder");
    culprits.push_back(radio_->path() + ".spreadingFactor");
    culprits.push_back(pan_->path() + ".symbolDuration");
    throw Unschedulable(
        std::move(culprits),
        text("a frame of ", size, " bytes takes ", airtime(size), ", too long for slots of ",
             pan_->superframes().slot(), "; raise superframeOrder"));
}

void DsmeMac::receive(Port port, MessagePtr message) {
    if (auto* reception = message->as<Reception>()) {
        if (auto frame = std::dynamic_pointer_cast<const MacFrame>(std::move(reception->frame)))
            onFrame(std::move(frame));
    } else if (const auto* cad = message->as<CadResult>()) {
        cap_.onCadResult(cad->busy);
    } else if (auto* request = message->as<DataRequest>()) {
        onDataRequest(*request);
    } else {
        Component::receive(port, std::move(message));
    }
}

std::shared_ptr<MacFrame> DsmeMac::makeFrame(PayloadPtr payload, Address destination,
                                             std::uint8_t& sequence) const {
    auto frame = std::make_shared<MacFrame>();
    frame->sequence = sequence++;
    frame->panId = pan_->id();
    frame->source = address_;
    frame->destination = destination;
    frame->payload = std::move(payload);
    return frame;
}

void DsmeMac::onDataRequest(DataRequest& request) {
    const Access access = request.access == Access::Cfp && !gts_.hasSlotTo(request.destination)
                              ? Access::Cap
                              : request.access;
    if (!fits(request.payload->size(), access)) {
        drop(*request.payload, Loss::TooLarge);
    } else if (access == Access::Beacon) {
        beaconPayload_ = std::move(request.payload);
    } else if (access == Access::Indirect) {
        indirectPayload_ = std::move(request.payload);
    } else {
        log("queues ", *request.payload, access == Access::Cap ? " for the CAP" : " for its GTS");
        auto frame = makeFrame(std::move(request.payload), request.destination, dataSequence_);
        frame->ackRequest = access == Access::Cap && request.destination != kBroadcast;
        if (access == Access::Cap)
            cap_.enqueue(std::move(frame));
        else
            gts_.enqueue(std::move(frame));
    }
}

void DsmeMac::onFrame(MacFramePtr frame) {
    if (frame->type == MacFrame::Type::Ack) {
        cap_.onAck(*frame);
        return;
    }
    if (frame->type == MacFrame::Type::Beacon) {
        awaitsBroadcast_ = frame->framePending;
        if (awaitsBroadcast_) wakeForBroadcast_.setAt(pan_->superframes().capFrom(now()).start);
    } else if (awaitsBroadcast_ && frame->destination == kBroadcast &&
               frame->source == kCoordinator) {
        awaitsBroadcast_ = false;
        send<ListenRequest>(lower_, kNoChannel, now());
    }
    if (frame->payload && cap_.accept(frame)) send<DataIndication>(upper_, std::move(frame));
}

void DsmeMac::sendBeacon() {
    const Superframes& superframes = pan_->superframes();
    auto beacon = makeFrame(std::exchange(beaconPayload_, {}), kBroadcast, beaconSequence_);
    beacon->type = MacFrame::Type::Beacon;
    beacon->framePending = indirectPayload_ != nullptr;
    beacon->descriptor = {.beaconOrder = superframes.beaconOrder,
                          .superframeOrder = superframes.superframeOrder,
                          .multisuperframeOrder = superframes.multisuperframeOrder,
                          .capReduction = superframes.reduced(now() / superframes.beaconInterval()),
                          .timestamp = now()};
    send<TransmitRequest>(lower_, std::move(beacon), pan_->commonChannel());
    if (indirectPayload_)
        cap_.enqueueFirst(
            makeFrame(std::exchange(indirectPayload_, {}), kBroadcast, dataSequence_));

    beacon_.setAfter(superframes.beaconInterval());
    if (needs_.beaconNotices) beaconNotice_.setAt(beacon_.due() - symbols(kBeaconLead));
}

void DsmeMac::visitHeldItems(const ItemVisitor& visit) const {
    for (const MacFramePtr& frame : cap_.queue()) frame->visitItems(kBroadcast, visit);
    gts_.visitFrames([&](const MacFrame& frame) { frame.visitItems(kBroadcast, visit); });
    for (const PayloadPtr& payload : {beaconPayload_, indirectPayload_})
        if (payload) payload->visitItems(kBroadcast, visit);
}

void DsmeMac::describe(Fields& fields) const {
    const auto show = [&](const MacFrame& frame) {
        fields.group(text("to ", frame.destination), frame.label(),
                     [&] { frame.describe(fields); });
    };
    fields.group("CAP queue", text(cap_.queue().size(), " frames"), [&] {
        for (const MacFramePtr& frame : cap_.queue()) show(*frame);
    });
    fields.group("GTS queue", text(gts_.length(), " frames"), [&] { gts_.visitFrames(show); });
}

}  // namespace loraicn
