// SPDX-License-Identifier: MIT
// The part of Pan that makes it a cluster tree.
#include <algorithm>

#include "core/mac/Pan.h"

namespace loraicn {

void Pan::checkTree() const {
    const auto refuse = [](std::vector<std::string> culprits, const std::string& cause) {
        return ParameterError(std::move(culprits), "in a tree, " + cause);
    };
    if (followsOpenDsme()) throw refuse({"profile"}, "the profile must be \"standard\"");
    for (const auto& [address, each] : stations_) {
        const std::string mac = each.mac->path();
        if (each.isCoordinator != (address == ClusterTree::kRoot))
            throw refuse({mac + ".^.isGateway", mac + ".address", mac + ".isCoordinator"},
                         "the one gateway is the root, and has the address 0");
        if (each.rateUse == RateUse::PerFrame)
            throw refuse({mac + ".^.linkLayer"},
                         text("nodes relay for each other, which ", each.linkLayer, " cannot"));
        if (each.radio->isOutside())
            throw refuse({each.radio->path() + ".typename"},
                         "real radios and outside programs cannot take part");
    }
    for (const Member& node : nodes_) {
        const std::string mac = station(node.address).mac->path();
        if (node.gateway != Member::kFirstGateway && node.gateway != kNoAddress)
            throw refuse({mac + ".gatewayAddress"}, "parents takes the place of gatewayAddress");
        if (node.sink != kNoAddress || node.needs.isSink)
            throw refuse({mac + ".sinkAddress", mac + ".^.isSink"},
                         "a node's flows end at the root, so there are no sinks");
    }
}

void Pan::plantTree() {
    checkTree();
    tree_ = std::make_unique<TreeManager>(host(), stations_, nodes_, modes_);
    for (const Member& node : nodes_) gatewayOf_.set(node.address, ClusterTree::kRoot);
    gateways_.at(ClusterTree::kRoot).nodes = std::exchange(nodes_, {});
    if (!station(ClusterTree::kRoot).hasSuperframes) return;
    if (tree_->hasListedParents() && parameters().string("formation") == "dynamic")
        throw ParameterError({"formation", "parents"},
                             "listed parents are a static formation; leave out parents to have "
                             "the tree form itself");
    if (!tree_->hasListedParents() &&
        (hasChosenScheduler() || !parameters().string("schedule").empty()))
        throw ParameterError({"schedule", "^.scheduler.typename"},
                             "a schedule or a scheduler needs the tree's parents");
}

bool Pan::raiseBeaconOrder() {
    if (!hasAutomaticBeaconOrder_ || superframes_.beaconOrder == kMaxOrder ||
        superframes_.superframesPerBeacon() >= TreeBeacons::kMaxSlots)
        return false;
    ++superframes_.beaconOrder;
    return true;
}

// Where the tree forms itself, a node that finds no beacon slot stays a leaf.
void Pan::planTreeBeacons() {
    for (;;) {
        try {
            tree_->planBeacons(beaconSlots(), firstBeaconSlot_);
            return;
        } catch (const Unschedulable&) {
            if (raiseBeaconOrder()) continue;
            if (tree_->hasListedParents()) throw;
            return;
        }
    }
}

// The tree that forms will differ from the likely one, so it gets twice the room of that.
void Pan::startTree() {
    if (!station(ClusterTree::kRoot).hasSuperframes) return;
    int& order = superframes_.multisuperframeOrder;
    if (!tree_->hasListedParents() && topology_.automaticOrder &&
        !tree_->overflowsAt(superframes_, order + 1) &&
        (order < superframes_.beaconOrder || raiseBeaconOrder()))
        ++order;
    planTreeBeacons();
    Topology planned = topology_;
    planned.superframes = superframes_;
    tree_->begin(planned, schedule_);
    schedule_ = tree_->links();
}

Address Pan::parentOf(Address node) const {
    return tree_ ? tree_->tree().parentOf(node) : gatewayOf(node);
}

bool Pan::attach(Address child, Address parent) {
    const std::vector<Address> changed = tree_->attach(child, parent);
    if (changed.empty()) return false;
    schedule_ = tree_->links();
    indexSchedule();
    for (const Address each : changed) treeStations_.at(each)->onTreeChanged();
    return true;
}

}  // namespace loraicn
