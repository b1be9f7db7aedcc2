// SPDX-License-Identifier: MIT
#include "core/mac/DsmeMac.h"

#include <algorithm>

#include "core/kernel/Exactly.h"
#include "core/kernel/Registry.h"
#include "core/mac/formation/CommandCodec.h"

namespace loraicn {

LORAICN_COMPONENT(DsmeMac);

Time DsmeMac::expectedArrival(Address from, Address to, Access access, Time ready,
                              std::size_t turns) const {
    const Timing own = timing();
    const Superframes& frames = own.frames;
    if (access == Access::Beacon || access == Access::Indirect) {
        const int slot = from == address() ? ownBeaconSlot_ : beaconSlot_;
        const Time beacon = own.beaconStartFrom(ready + beaconPreparation(), slot) +
                            (frames.beaconInterval() * turns);
        return access == Access::Beacon ? beacon + frames.slot() : own.capFrom(beacon).end;
    }
    if (access == Access::Pending) {
        // Several nodes may poll, so each frame is given a CAP more than it needs when alone.
        Time end = own.beaconStartFrom(ready, from == address() ? ownBeaconSlot_ : beaconSlot_) +
                   (frames.beaconInterval() * pending_.beaconsAhead(to));
        for (std::size_t cap = 0; cap <= turns + 1; ++cap) end = own.capFrom(end).end;
        return end;
    }
    std::vector<Time> starts;
    for (const Link& link : links_)
        if (access == Access::Cfp && link.sender == from && link.receiver == to)
            starts.push_back(own.gtsStartFrom(ready, link.cell.gts));
    if (starts.empty()) {
        // A quiet CAP carries at least this many frames.
        constexpr std::size_t kFramesPerCap = 4;
        for (std::size_t cap = 0; cap <= turns / kFramesPerCap; ++cap)
            ready = own.capFrom(ready + frames.slot()).end;
        const bool needsCell =
            access == Access::Cfp && negotiatesWith(from == address() ? to : from);
        return needsCell ? ready + (cycle() * static_cast<std::int64_t>(turns + 1)) : ready;
    }
    std::sort(starts.begin(), starts.end());
    if (from == address()) turns += gts_.lengthTo(to);
    return starts[turns % starts.size()] + (cycle() * (turns / starts.size())) + frames.slot();
}

void DsmeMac::receive(Port port, MessagePtr message) {
    if (auto* reception = message->as<Reception>()) {
        if (auto frame = exactly<MacFrame>(std::move(reception->frame)))
            on_ ? onFrame(std::move(frame), *reception) : drop(*frame, Loss::LinkDown, address());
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
    auto frame = pool::makeShared<MacFrame>();
    frame->sequence = sequence++;
    frame->panId = pan().id();
    frame->source = address();
    frame->destination = destination;
    frame->payload = std::move(payload);
    return frame;
}

bool DsmeMac::hasRoomFor(Address to, Access access, int priority, Time deadline) const {
    const QueueEntry entry{to, priority, deadline, now()};
    if (access == Access::Pending) return pending_.hasRoom();
    if (access == Access::Cfp && gts_.hasCellTo(to)) return gts_.hasRoomFor(entry);
    return cap_.hasRoom() || cap_.queue().victimFor(entry, queuePolicy()) != nullptr;
}

void DsmeMac::onDataRequest(DataRequest& request) {
    const Address to = request.destination;
    const Access access =
        request.access == Access::Cfp && !gts_.hasCellTo(to) && !negotiatesWith(to)
            ? Access::Cap
            : request.access;
    QueuedFrame queued = takeOn(request);
    const bool reaches = (isChild() && associated_ && inStep_) ||
                         (isCoordinator() && (to == kBroadcast || formation_->serves(to)));
    if (muting_.has(to)) {
        drop(*queued.payload, Loss::Refused);
        tellUser(queued, SendStatus::LinkDown);
    } else if (!on_ || !reaches) {
        confirm(queued, SendStatus::LinkDown);
    } else if (!fitsAgain(queued.payload->size(), access, rateTo(to, access))) {
        confirm(queued, SendStatus::TooLarge);
    } else if (access == Access::Beacon || access == Access::Indirect) {
        // A beacon has room for one of each, and takes the latest.
        std::optional<QueuedFrame>& place = access == Access::Beacon ? inBeacon_ : indirect_;
        if (const auto older = std::exchange(place, std::move(queued)))
            confirm(*older, SendStatus::QueueFull);
    } else {
        enqueue(std::move(queued), access);
    }
}

void DsmeMac::enqueue(QueuedFrame&& queued, Access access) {
    const Address to = queued.destination;
    if (access == Access::Cfp && !gts_.hasCellTo(to)) {
        if (negotiatesWith(to) && formation_->obtainCellTo(to) && gts_.hasRoom(held_.size())) {
            log("holds ", *queued.payload, " until it has a GTS");
            held_.push_back(std::move(queued));
            return;
        }
        access = Access::Cap;
    }
    log("queues ", *queued.payload,
        access == Access::Cap   ? " for the CAP"
        : access == Access::Cfp ? " for its GTS"
                                : " until its node polls");
    auto frame = makeFrame(queued.payload, to, dataSequence_);
    frame->ackRequest = access == Access::Cfp ? gtsAck_ : capAck_ && to != kBroadcast;
    queued.frame = std::move(frame);
    if (access == Access::Cap)
        cap_.enqueue(std::move(queued));
    else if (access == Access::Pending)
        pending_.add(std::move(queued));
    else
        gts_.enqueue(std::move(queued));
}

void DsmeMac::sendHeld(Address neighbour, Access access) {
    for (QueuedFrame& queued : std::exchange(held_, {})) {
        if (queued.destination != neighbour)
            held_.push_back(std::move(queued));
        else if (on_ && fits(queued.payload->size(), Access::Cap, commonMode().rate))
            enqueue(std::move(queued), access);
        else
            confirm(queued, SendStatus::LinkDown);
    }
}

void DsmeMac::sendCommand(Address destination, const Command& command) {
    auto frame = makeFrame(nullptr, destination, dataSequence_);
    writeCommand(command, pan(), *frame);
    cap_.enqueueCommand(std::move(frame));
}

void DsmeMac::sendBeacon() {
    const Superframes& superframes = pan().superframes();
    const Time reading = clock_.readingAt(now());
    const std::optional<QueuedFrame> carried = std::exchange(inBeacon_, {});
    auto beacon = makeFrame(carried ? carried->payload : nullptr, kBroadcast, beaconSequence_);
    beacon->type = MacFrame::Type::Beacon;
    beacon->framePending = indirect_.has_value();
    beacon->descriptor = {
        .beaconOrder = superframes.beaconOrder,
        .superframeOrder = superframes.superframeOrder,
        .multisuperframeOrder = superframes.multisuperframeOrder,
        .capReduction = superframes.reduced(reading / superframes.beaconInterval()),
        .timestamp = reading,
        .hops = pan().channels().hops};
    beacon->descriptor.takeBeaconSlot(ownBeaconSlot_);
    if (pan().channels().hops)
        beacon->descriptor.takenOffsets.resize(ChannelPlan::kMaxChannels / 8);
    formation_->completeBeacon(beacon->descriptor);
    tellMuted(beacon->descriptor.pending);
    listPending(beacon->descriptor.pending);
    SendStatus status = SendStatus::Sent;
    if (isSending()) {
        status = SendStatus::ChannelBusy;
    } else if (mayTransmit(commonMode(), beacon->size(), true)) {
        transmit(std::move(beacon), commonMode());
    } else {
        noteDutyCycleSkip();
        status = SendStatus::LinkDown;
    }
    if (carried) confirm(*carried, status);
    if (auto announced = std::exchange(indirect_, {})) {
        announced->frame = makeFrame(announced->payload, kBroadcast, dataSequence_);
        cap_.enqueueFirst(std::move(*announced));
    }
    awaitBeaconSlot(now() + superframes.slot());
}

void DsmeMac::awaitBeaconSlot(Time from) {
    beacon_.setAt(timing().beaconStartFrom(from, ownBeaconSlot_));
    if (noticesBeacons_ && beacon_.due() - beaconPreparation() >= now())
        beaconNotice_.setAt(beacon_.due() - beaconPreparation());
}

void DsmeMac::onCapDone(const MacFrame& frame, SendStatus status) {
    if (frame.type != MacFrame::Type::Command)
        pending_.onCapDone(frame, status);
    else if (status == SendStatus::Acknowledged)
        muting_.noteTold(frame.destination);
    if (pending_.size() == 0) stayAwake(&pending_, false);
}

void DsmeMac::visitHeldItems(const ItemVisitor& visit) const {
    pending_.visitItems(visit);
    for (const QueuedFrame& queued : cap_.queue()) queued.payload->visitItems(kBroadcast, visit);
    gts_.visitFrames([&](const MacFrame& frame) { frame.visitItems(kBroadcast, visit); });
    for (const QueuedFrame& queued : held_) queued.payload->visitItems(kBroadcast, visit);
    for (const auto& queued : {inBeacon_, indirect_})
        if (queued) queued->payload->visitItems(kBroadcast, visit);
}

void DsmeMac::describe(Fields& fields) const {
    const auto show = [&](const MacFrame& frame) {
        fields.group(text("to ", frame.destination), frame.label(),
                     [&] { frame.describe(fields); });
    };
    if (isChild())
        fields.add(isInTree() ? "parent" : "gateway", associated_ ? text(gateway_) : "none");
    fields.group("CAP queue", text(cap_.queue().size(), " frames"), [&] {
        for (const QueuedFrame& queued : cap_.queue()) show(*queued.frame);
    });
    fields.group("GTS queue", text(gts_.length(), " frames"), [&] { gts_.visitFrames(show); });
}

}  // namespace loraicn
