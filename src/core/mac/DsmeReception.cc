// SPDX-License-Identifier: MIT
// The part of DsmeMac that takes frames from the radio. They may be any station's, at any time.
#include <algorithm>

#include "core/mac/DsmeMac.h"
#include "core/mac/formation/CommandCodec.h"

namespace loraicn {

void DsmeMac::onFrame(MacFramePtr frame, const Reception& reception) {
    if (frame->type == MacFrame::Type::Ack) {
        cap_.onAck(*frame);
        gts_.onAck(*frame);
        return;
    }
    // No other station can have such an address.
    if (frame->source >= kNoAddress || frame->source == address()) return;
    if (dismissed_ || muting_.has(frame->source)) [[unlikely]]
        return drop(*frame, Loss::Refused, address());
    if (pollTimeout_.running()) onPolledFrame(*frame, reception);
    if (frame->type == MacFrame::Type::Beacon) {
        onBeacon(*frame, reception);
    } else if (awaitsBroadcast_ && frame->source == gateway_ && frame->destination == kBroadcast &&
               frame->type == MacFrame::Type::Data) {
        awaitsBroadcast_ = false;
        send<ListenRequest>(lower_, kNoChannel, now());
    }
    if (!frame->payload ||
        !acknowledger_.accept(frame, {noteArrival(*frame, reception), reception.rate},
                              reception.end))
        return;
    if (frame->type == MacFrame::Type::Command) return onCommand(*frame);
    if (isCoordinator() && muting_.exceedsRate(frame->source) && hasChild(frame->source)) {
        mute(frame->source);
        return drop(*frame, Loss::Refused, address());
    }
    if (frame->destination == address() && pan().followsOpenDsme())
        formation_->onDataFrom(frame->source);
    if (frame->destination != kBroadcast || heedsBroadcastOf(frame->source))
        send<DataIndication>(upper_, std::move(frame));
    else
        drop(*frame, Loss::LinkDown, address());
}

void DsmeMac::onCommand(const MacFrame& frame) {
    if (DataRequestCommand::isIn(frame)) {
        pending_.onDataRequest(frame.source);
    } else if (isDismissal(frame)) {
        obeyDismissal();
    } else if (const std::optional<Command> command =
                   readCommand(frame, pan(), address(), isCoordinator())) {
        if (pan().formsItself()) learnCoordinator(frame.source, *command);
        formation_->onCommand(frame.source, *command);
    } else if (isMisfitGtsCommand(frame, pan())) {
        warnOnce(
            "a GTS command is ignored, because its bitmap fits none of this network's superframes; "
            "its sender may have another multisuperframeOrder or capReduction");
    }
}

// Only a coordinator answers for a beacon slot or an association. Where only children start
// handshakes, it also sends every reply, and a notify names it.
void DsmeMac::learnCoordinator(Address source, const Command& command) {
    using enum Command::Id;
    if (command.id == AssociationResponse || command.id == BeaconAllocation ||
        command.id == BeaconCollision)
        noteCoordinator(source);
    else if ((command.id == GtsReply || command.id == GtsNotify) && !pan().followsOpenDsme())
        noteCoordinator(command.link.coordinator());
}

/// Returns the channel for an acknowledgement, which is the one that the frame came on. There is
/// none for a node that uses a cell which it has lost, so that it asks for another.
Hertz DsmeMac::noteArrival(const MacFrame& frame, const Reception& reception) {
    if (!frame.wantsAck() && !watchesCells_) return pan().commonChannel();
    const Superframes& superframes = pan().superframes();
    // The middle of a frame lies in its slot even if the sender's clock is a little off.
    const Time middle =
        std::max(Time{0}, reception.end - (airtime(frame.finalSize(), reception.rate) / 2));
    if (timing().capFrom(middle).contains(middle)) return pan().commonChannel();
    const std::int64_t slot = timing().slotAt(middle);
    Hertz ofStranger = kNoChannel;
    for (const Link& link : links_) {
        if (link.receiver != address() ||
            superframes.positionOf(link.cell.gts) != slot % superframes.slotsPerMulti())
            continue;
        const Hertz channel = pan().channels().frequencyOf(link.cell.channel, slot, superframes);
        if (link.sender == frame.source) {
            formation_->onGtsFrame(Link(link), false);
            return channel;
        }
        if (!pan().formsItself() && ofStranger == kNoChannel) ofStranger = channel;
    }
    return ofStranger == kNoChannel && hearsStrays_ ? noteStray(frame, slot) : ofStranger;
}

Hertz DsmeMac::noteStray(const MacFrame& frame, std::int64_t slot) {
    const Superframes& superframes = pan().superframes();
    if (slot % Superframes::kSlots == 0 || frame.type != MacFrame::Type::Data ||
        frame.destination != address())
        return kNoChannel;
    const int gts = superframes.gtsAt(static_cast<int>(slot % superframes.slotsPerMulti()));
    if (hasLinkIn(gts)) return kNoChannel;
    formation_->onStrayFrame({frame.source,
                              address(),
                              {gts, homeChannel(gts)},
                              isCoordinator() ? Direction::Up : Direction::Down});
    return pan().channels().frequencyOf(homeChannel(gts), slot, superframes);
}

void DsmeMac::onBeacon(const MacFrame& beacon, const Reception& reception) {
    if (isChild() && pan().hasGatewaysOutside()) {
        if (!mutablePan().follow(beacon)) return;
    } else if (beacon.descriptor.beaconSlot >= pan().superframes().superframesPerBeacon()) {
        return;
    }
    if (pan().formsItself()) noteCoordinator(beacon.source);
    // All gateways of the network keep one time, so a node that scans may go by any of them.
    if (isChild() && pan().hasDriftingClocks() &&
        (beacon.source == gateway_ || gateway_ == kNoAddress ||
         (isInTree() && !inStep_ && beacon.descriptor.permitsAssociation)))
        setClockBy(beacon, reception);
    formation_->onBeacon(beacon, reception.power);
    if (beacon.source == gateway_) onOwnBeacon(beacon);
}

void DsmeMac::onOwnBeacon(const MacFrame& beacon) {
    const Superframes& superframes = pan().superframes();
    const auto& pending = beacon.descriptor.pending;
    const bool called = std::count(pending.begin(), pending.end(), address()) > 0;
    awaitsBroadcast_ = beacon.framePending && !called;
    if (beacon.framePending || called)
        wakeForCap_.setAt(std::max(now(), timing().capFrom(now()).start));
    if (called) pollFrom(now());
    if (restarts_.showsRestart(beacon, now(), superframes.beaconInterval()))
        formation_->onGatewayRestart();
    if (skipsBeacons()) skipNextBeacons();
}

}  // namespace loraicn
