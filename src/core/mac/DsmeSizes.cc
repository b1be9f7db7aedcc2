// SPDX-License-Identifier: MIT
// The part of DsmeMac that knows what fits a frame, a slot and a CAP, at the rate of each link.
#include "core/mac/DsmeMac.h"
#include "core/mac/formation/GatewayFormation.h"

namespace loraicn {

namespace {

bool goesInCap(Access access) {
    return access == Access::Cap || access == Access::Indirect || access == Access::Pending;
}

}  // namespace

std::size_t DsmeMac::frameSize(std::size_t payloadSize, Access access) const {
    if (access != Access::Beacon) return payloadSize + MacFrame::kDataOverhead;
    const bool dynamic = pan().formsItself();
    const int lastSlot =
        dynamic || isInTree() ? pan().beaconSlots() - 1 : pan().beaconSlotOf(address());
    const bool calls =
        (dynamic && !pan().followsOpenDsme()) || needs().pendingFrames || muting_.isInUse();
    return payloadSize + MacFrame::kBeaconOverhead + (lastSlot / 8) + (isInTree() ? 1 : 0) +
           (pan().channels().hops ? 1 : 0) + (calls ? 1 + (2 * GatewayFormation::kMaxPending) : 0);
}

DataRate DsmeMac::rateTo(Address to, Access access) const {
    if (access != Access::Cfp || pan().modes().isUniform()) return commonMode().rate;
    if (isInTree() && pan().parentOf(address()) == to)
        return pan().modes().modeOf({address(), to, {}, Direction::Up}, kNoChannel).rate;
    const Direction direction = isCoordinator() || isInTree()         ? Direction::Down
                                : pan().modes().modeOf(to) != nullptr ? Direction::Direct
                                                                      : Direction::Up;
    return pan().modes().modeOf({address(), to, {}, direction}, kNoChannel).rate;
}

DataRate DsmeMac::slowestRate(Access access) const {
    if (access != Access::Cfp || pan().modes().isUniform()) return commonMode().rate;
    std::vector<Address> receivers = directNeighbours();
    if (isChild() && sink() == kNoAddress && !needs().isSink)
        receivers.push_back(Mac::firstGateway());
    for (const Demand& demand :
         isCoordinator() || isRelay() ? std::span(pan().demands()) : std::span<const Demand>{})
        if (demand.direction == Direction::Down &&
            (demand.sender == address() || pan().formsItself()))
            receivers.push_back(demand.receiver);
    DataRate slowest = DataRate::at(7);
    for (const Address receiver : receivers)
        slowest.spreadingFactor =
            std::max(slowest.spreadingFactor, rateTo(receiver, access).spreadingFactor);
    return slowest;
}

std::pair<Time, Time> DsmeMac::timeFor(std::size_t size, Access access, DataRate rate) const {
    // What ends with a wait must end before its slot or CAP does.
    if (goesInCap(access))
        return {cap_.transactionTime(size, access != Access::Indirect) + Time{1},
                timing().capRoom()};
    const bool waits = access == Access::Cfp && gtsAck_;
    return {airtime(size, rate) + (waits ? acknowledger_.ackWait(rate) + Time{1} : Time{0}),
            timing().slotRoom()};
}

bool DsmeMac::fitsAgain(std::size_t payloadSize, Access access, DataRate rate) {
    if ((access != Access::Cap && access != Access::Cfp) || isInTree() ||
        pan().hasGatewaysOutside())
        return fits(payloadSize, access, rate);
    auto& [knownRate, knownSize] = knownToFit_[access == Access::Cap ? 0 : 1];
    if (rate == knownRate && payloadSize <= knownSize && knownSize > 0) return true;
    if (!fits(payloadSize, access, rate)) return false;
    knownRate = rate;
    knownSize = payloadSize;
    return true;
}

bool DsmeMac::fits(std::size_t payloadSize, Access access, DataRate rate) const {
    const std::size_t size = frameSize(payloadSize, access);
    if (size > MacFrame::kMaxSize || airtime(size, rate) > radio().dwellTime(rate)) return false;
    const auto [needed, room] = timeFor(size, access, rate);
    return needed <= room;
}

std::size_t DsmeMac::capacityAt(DataRate rate, Access access) const {
    std::size_t size = MacFrame::kMaxSize - frameSize(0, access);
    while (size > 0 && !fits(size, access, rate)) --size;
    return size;
}

void DsmeMac::requireFit(std::size_t payloadSize, Access access,
                         std::vector<std::string> culprits) const {
    const DataRate rate = slowestRate(access);
    if (fits(payloadSize, access, rate)) return;
    const std::size_t size = frameSize(payloadSize, access);
    requireFrameSize(size, MacFrame::kMaxSize, "IEEE 802.15.4", culprits);
    if (rate != DataRate{}) {
        if (access == Access::Cfp) culprits.push_back(radio().path() + ".spreadingFactor");
        culprits.push_back(pan().path() + ".commonSpreadingFactor");
    }
    radio().requireWithinDwellTime(size, rate, culprits);

    culprits.insert(culprits.begin(), pan().path() + ".superframeOrder");
    culprits.push_back(radio().path() + ".spreadingFactor");
    culprits.push_back(pan().path() + ".symbolDuration");
    const bool inCap = goesInCap(access);
    const bool acknowledged =
        (inCap && access != Access::Indirect) || (access == Access::Cfp && gtsAck_);
    if (acknowledged) culprits.push_back(path() + ".ackWaitSymbols");
    const Time guard = timing().guard;
    if (guard > guardTime_) culprits.insert(culprits.begin(), path() + ".skipBeacons");
    if (guard > Time{0}) culprits.push_back(path() + ".guardTime");
    const Superframes& frames = pan().superframes();
    const Time whole = inCap ? frames.capLength() : frames.slot();
    const Time needed = timeFor(size, access, rate).first + (2 * guard);
    int order = frames.superframeOrder + 1;
    while (order < Pan::kMaxOrder && whole * (1 << (order - frames.superframeOrder)) < needed)
        ++order;
    throw Unschedulable(
        std::move(culprits),
        text(access == Access::Beacon ? "a beacon of " : "a frame of ", size, " bytes takes ",
             airtime(size, rate),
             rate != DataRate{} ? text(" at SF", int{rate.spreadingFactor}) : "",
             acknowledged ? text(" and waits ", acknowledger_.ackWait(rate), " for its ACK") : "",
             ", too long for ", inCap ? "a CAP of " : "slots of ", whole,
             guard > Time{0} ? text(" with a guardTime of ", guard, " at each end") : "",
             "; raise superframeOrder to ", order));
}

}  // namespace loraicn
