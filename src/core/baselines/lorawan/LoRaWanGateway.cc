// SPDX-License-Identifier: MIT
// A gateway's own radio, and what the layer above asks of it.
#include "core/baselines/lorawan/LoRaWanGateway.h"

#include "core/kernel/Exactly.h"
#include "core/kernel/Registry.h"

namespace loraicn::lorawan {

LORAICN_COMPONENT(LoRaWanGateway);

namespace {

struct NetworkServers {
    std::map<const Pan*, NetworkServer> byPan;
};

}  // namespace

void LoRaWanGateway::connect() {
    LoRaWanMac::connect();
    server_ = &ledger().shared<NetworkServers>().byPan[&pan()];
    server_->add(*this);
}

void LoRaWanGateway::start() {
    LoRaWanMac::start();
    requireSubBand(radio(), downlinkChannel_, "downlinkChannel");
    if (class_ != DeviceClass::B) return;
    reserveForBeacons(beaconMode(address()), radio().region().beaconSize, kBeaconPeriod);
    beacon_.setAt(now());
}

void LoRaWanGateway::setPower(bool on) {
    LoRaWanMac::setPower(on);
    server_->rehome();
}

void LoRaWanGateway::adopt(Address device, bool isHandedOver) {
    homed_.insert(device);
    if (isHandedOver) send<AssociationNotice>(upper_, device, true, Relation::Child, true);
}

PhyMode LoRaWanGateway::usualModeTo(Address device) const {
    const Session* session = server_->find(device);
    const DeviceClass kind =
        session != nullptr ? session->deviceClass : macOf(device).deviceClass();
    if (kind != DeviceClass::A) return kind == DeviceClass::B ? pingMode(device) : rx2Mode(device);
    const bool isHeard = session != nullptr && session->uplink;
    return rx1Mode(downlinkChannel_,
                   (isHeard ? session->uplink->setting : firstSettingOf(device)).spreadingFactor);
}

PhyMode LoRaWanGateway::slowestMode() const {
    PhyMode slowest = rx1Mode(downlinkChannel_, 7);
    for (const Member& node : pan().nodesOf(address())) {
        const LinkNeeds& needs = macOf(node.address).needs();
        if (!needs.receiveSlot && !needs.listenInCap) continue;
        if (const PhyMode mode = usualModeTo(node.address);
            mode.rate.spreadingFactor > slowest.rate.spreadingFactor)
            slowest = mode;
    }
    return slowest;
}

std::size_t LoRaWanGateway::capacity(Access /*access*/) const {
    return payloadLimit(slowestMode().rate);
}

void LoRaWanGateway::requireFit(std::size_t payloadSize, Access /*access*/,
                                std::vector<std::string> culprits) const {
    culprits.insert(culprits.end(),
                    {path() + ".rx2SpreadingFactor", path() + ".pingSpreadingFactor"});
    requirePayload(payloadSize, slowestMode(), "a downlink", std::move(culprits));
}

Time LoRaWanGateway::multicastSpacing(std::size_t payloadSize,
                                      const std::vector<std::string>& culprits) const {
    const PhyMode mode = multicastMode(address());
    std::vector<std::string> blamed = culprits;
    blamed.push_back(path() + ".rx2SpreadingFactor");
    requirePayload(payloadSize, mode, "a multicast", std::move(blamed));
    const double share = enforcesDutyCycle() ? radio().dutyCycleLimitAt(mode.channel) : 1;
    return fromSeconds(toSeconds(airtime(payloadSize + kOverhead + 1, mode.rate)) / share,
                       host().resolution()) +
           host().resolution();
}

Time LoRaWanGateway::expectedArrival(Address from, Address to, Access access, Time ready,
                                     std::size_t turns) const {
    const Address device = from == address() ? to : from;
    if (pan().gatewayOf(device) == kNoAddress)
        return LoRaWanMac::expectedArrival(from, to, access, ready, turns);
    const Session* session = server_->find(device);
    const bool isHeard = session != nullptr && session->uplink;
    const DataRate up =
        DataRate::at((isHeard ? session->uplink->setting : firstSettingOf(device)).spreadingFactor);
    const DataRate down = rx2Mode(device).rate;
    // An uplink with its two windows, and a frame in one of them.
    const Time exchange = kRx2Delay + airtime(frameLimit(up), up) + airtime(frameLimit(down), down);
    if (from != address()) return ready + (exchange * (turns + 1));
    if (session != nullptr) turns += session->queue.size();
    const LoRaWanMac& mac = macOf(device);
    if (mac.deviceClass() == DeviceClass::C) return ready + (exchange * (turns + 1));
    if (mac.deviceClass() == DeviceClass::B)
        return pingsOf(to).pingFrom(ready) + ((pingsOf(to).pingPeriod() + exchange) * turns) +
               exchange;
    const Time poll = mac.pollInterval();
    if (poll == kNever) return LoRaWanMac::expectedArrival(from, to, access, ready, turns);
    // A device polls up to a tenth late.
    const Time heardAt = session != nullptr ? session->heardAt : Time{0};
    return std::max(ready, heardAt + poll + (poll / 10)) + (exchange * (turns + 1));
}

std::size_t LoRaWanGateway::queueLength() const {
    std::size_t length = multicasts_.size();
    for (const Address device : homed_) length += server_->find(device)->queue.size();
    return length;
}

void LoRaWanGateway::visitHeldItems(const ItemVisitor& visit) const {
    for (const Address device : homed_)
        for (const QueuedFrame& each : server_->find(device)->queue)
            each.payload->visitItems(kBroadcast, visit);
    for (const QueuedFrame& each : multicasts_) each.payload->visitItems(kBroadcast, visit);
}

std::shared_ptr<const ListenPlan> LoRaWanGateway::plan() const {
    return std::make_shared<ConstantPlan>(PhyMode{kAnyChannel, DataRate::at(DataRate::kAnyFactor)});
}

const FrameQueue* LoRaWanGateway::queueTo(Address to) const {
    if (to == kBroadcast) return &multicasts_;
    const Session* session = server_->find(to);
    return session == nullptr ? nullptr : &session->queue;
}

void LoRaWanGateway::onFrame(const Reception& reception) {
    const auto frame = exactly<Frame>(reception.frame);
    if (!frame || !frame->to.anyGateway) return;
    // A neighbouring network may have the same id, but not the keys.
    if (pan().gatewayOf(frame->from) == kNoAddress) return drop(*frame, Loss::Refused);
    const double margin =
        reception.power - radio().sensitivityAt(radio().modulation().at(reception.rate));
    Session& session = server_->sessionOf(frame->from);
    if (server_->takeUplink(frame, *this, margin, now()))
        session.home->onUplink(frame, session);
    else
        emit(signal("duplicateUplink"));
}

bool LoRaWanGateway::isFreeFor(const Frame& frame, const PhyMode& mode) const {
    const bool hitsBeacon =
        class_ == DeviceClass::B &&
        (now() % kBeaconPeriod) + airtime(frame.size(), mode.rate) >= kBeaconPeriod;
    return isOn() && now() > busyUntil_ && !hitsBeacon;
}

void LoRaWanGateway::sendNow(std::shared_ptr<Frame> frame, const PhyMode& mode) {
    busyUntil_ = now() + airtime(frame->size(), mode.rate);
    transmit(std::move(frame), mode);
}

void LoRaWanGateway::sendBeacon() {
    beacon_.setAfter(kBeaconPeriod);
    auto beacon = frameTo(kBroadcast);
    beacon->beaconSize = radio().region().beaconSize;
    const PhyMode mode = beaconMode(address());
    if (isOn() && now() > busyUntil_ && mayTransmit(mode, beacon->size(), true))
        sendNow(std::move(beacon), mode);
}

void LoRaWanGateway::sendMulticast() {
    if (multicasts_.empty()) return;
    auto frame = frameTo(kBroadcast);
    frame->payload = multicasts_.front().payload;
    const PhyMode mode = multicastMode(address());
    const Time length = airtime(frame->size(), mode.rate);
    const Time clear = clearFrom(mode, frame->size());
    if (clear == kNever) {
        confirm(multicasts_.pop(), SendStatus::TooLarge);
    } else if (clear == now() && isFreeFor(*frame, mode)) {
        sendNow(std::move(frame), mode);
        confirm(multicasts_.pop(), SendStatus::Sent);
    }
    if (!multicasts_.empty())
        multicast_.setAt(
            std::max(clear == kNever ? now() : clear, now() + length + host().resolution()));
}

}  // namespace loraicn::lorawan
