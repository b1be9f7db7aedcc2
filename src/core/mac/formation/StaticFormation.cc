// SPDX-License-Identifier: MIT
#include <algorithm>
#include "core/mac/formation/Guests.h"

namespace loraicn {

namespace {

/// A node that is configured with its coordinator and its cells, and so starts associated. Without
/// beacons it falls silent, and searches as a node does that has yet to join.
class StaticNode : public Formation {
public:
    StaticNode(Host& host, FormingMac& mac) : host_(host), mac_(mac) {}

    void start() override {
        gateway_ = mac_.firstGateway();
        mac_.configureCoordinators();
        mac_.setInStep(inStep_ = true);
        joinStatically(mac_, gateway_, beaconSlot());
        heardAt_ = host_.now();
        // A clock of its own starts anew with the power.
        if (mac_.pan().hasDriftingClocks() && host_.now() > Time{0}) return fallSilent();
        timer_.setAfter(mac_.timeInStep());
    }

    void stop() override { timer_.cancel(); }

    void onBeacon(const MacFrame& beacon, double /*power*/) override {
        if (beacon.source != gateway_) return;
        heardAt_ = host_.now();
        if (std::exchange(inStep_, true)) return;
        mac_.toRadio(std::make_unique<ListenRequest>(kNoChannel, host_.now()));
        mac_.setInStep(true);
        takeStaticCells(mac_, gateway_);
        timer_.setAfter(mac_.timeInStep());
    }

    void onGatewayRestart() override { mac_.setAssociated(true); }

private:
    int beaconSlot() const { return mac_.pan().beaconSlotOf(gateway_); }

    // The timer is not moved at each beacon, which would cost more than these few idle turns.
    void onTimer() {
        if (!inStep_) return scan();
        if (const Time end = heardAt_ + mac_.timeInStep(); end > host_.now())
            return timer_.setAt(end);
        host_.emit(host_.signal("syncLost"), 1);
        fallSilent();
    }

    void fallSilent() {
        mac_.setInStep(inStep_ = false);
        scans_ = 0;
        if (!mac_.keepsPerfectTime()) scan();
    }

    void scan() {
        const Superframes& superframes = mac_.pan().superframes();
        const Time length = superframes.beaconInterval() + superframes.slot();
        mac_.toRadio(std::make_unique<ListenRequest>(mac_.commonMode(), host_.now() + length));
        timer_.setAfter(length * (1 << scans_));
        scans_ = std::min(scans_ + 1, kMaxDoublings);
    }

    Host& host_;
    FormingMac& mac_;
    Address gateway_ = kNoAddress;
    Time heardAt_{};
    bool inStep_ = true;
    int scans_ = 0;
    Timer timer_{host_, "loss of synchronisation", [this] { onTimer(); }};
};

/// A gateway that is configured with its beacon slot and its nodes' cells. Others may still join.
class StaticGateway : public HostingFormation {
public:
    using HostingFormation::HostingFormation;

    void start() override {
        mac_.startBeacons(mac_.pan().beaconSlotOf(mac_.address()));
        for (const Link& link : mac_.pan().linksOf(mac_.address())) mac_.addLink(link);
    }

    void stop() override {
        guests_.clear();
        others_.clear();
    }

    void onCommand(Address source, const Command& command) override {
        if (command.id != Command::Id::BeaconAllocation) return guests_.onCommand(source, command);
        const Pan& pan = mac_.pan();
        if (std::ranges::none_of(pan.topology().coordinators,
                                 [&](const Topology::Coordinator& each) {
                                     return each.address != source &&
                                            pan.beaconSlotOf(each.address) == command.beaconSlot;
                                 }))
            return;
        Command objection = command;
        objection.id = Command::Id::BeaconCollision;
        mac_.sendCommand(source, objection);
    }

private:
    std::vector<Link> promised() const override { return mac_.pan().schedule(); }
};

}  // namespace

void joinStatically(FormingMac& mac, Address gateway, int beaconSlot) {
    mac.trackBeacons(gateway, beaconSlot);
    mac.setAssociated(true);
    takeStaticCells(mac, gateway);
}

void takeStaticCells(FormingMac& mac, Address gateway) {
    for (Link link : mac.pan().linksOf(mac.address())) {
        if (link.direction != Direction::Direct)
            (link.isUplink() ? link.receiver : link.sender) = gateway;
        if (mac.pan().hasCell(link.cell)) mac.addLink(link);
    }
    // A node that the schedule gives no cell to receive in gets its frames in the CAP.
    mac.listenInCap((mac.needs().receiveSlot || mac.needs().isSink) &&
                    std::ranges::count(mac.links(), mac.address(), &Link::receiver) == 0);
}

std::unique_ptr<Formation> makeStaticFormation(Host& host, FormingMac& mac) {
    if (mac.isCoordinator()) return std::make_unique<StaticGateway>(host, mac);
    return std::make_unique<StaticNode>(host, mac);
}

}  // namespace loraicn
