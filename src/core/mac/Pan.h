// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <set>
#include <vector>

#include "core/kernel/ByAddress.h"
#include "core/kernel/Component.h"

#include "core/kernel/Timer.h"
#include "core/mac/Clock.h"
#include "core/mac/LinkModes.h"
#include "core/mac/MacService.h"
#include "core/mac/scheduling/PairScheduler.h"
#include "core/mac/tree/TreeManager.h"
#include "core/phy/Transceiver.h"

namespace loraicn {

/// A node that goes along with its Pan if the coordinator is another program's.
class PanFollower {
public:
    virtual ~PanFollower() = default;

    /// Told at time zero, if no gateway of the Pan runs in this model.
    virtual void onGatewaysOutside() = 0;
    /// The Pan has taken on the orders or channels that a beacon shows.
    virtual void onRestructured() = 0;
    /// Whether its radio can work with these, and send every command.
    virtual bool canWorkWith(const Superframes& superframes, const ChannelPlan& channels) const = 0;
};

/// A station of a tree, as its Pan calls it.
class TreeStation {
public:
    virtual ~TreeStation() = default;
    /// It has other cells or descendants now.
    virtual void onTreeChanged() = 0;
};

/// What the stations of one DSME network share: its time structure, its channels and, unless it
/// forms itself, its schedule.
class Pan : public Component {
public:
    /// The beacon bitmap of a frame is limited to this.
    static constexpr int kMaxBeaconSlots = 64;

    static constexpr int kMaxOrder = 14;

    explicit Pan(Host& host);

    /// Call these from connect().
    void addStation(const PanStation& station);
    void addNode(Member node);
    void addTreeStation(Address address, TreeStation& station) {
        treeStations_[address] = &station;
    }

    /// Call these from start(), which a station that is played from outside never gets to.
    void noteRunningGateway();
    void addFollower(PanFollower& node);
    bool hasGatewaysOutside() const { return !hasRunningGateway_; }
    bool listsGateway(Address address) const { return gateways_.contains(address); }
    /// With its gateways outside, the Pan learns what it can from a beacon. The host keeps
    /// time in step. False if the beacon cannot be followed.
    bool follow(const MacFrame& beacon);
    /// For what another program does, which it may do any number of times.
    void warnOnce(const std::string& problem);

    std::uint16_t id() const { return id_; }
    bool formsItself() const { return formsItself_; }
    bool followsOpenDsme() const { return channels_.profile == Profile::OpenDsme; }

    const ChannelPlan& channels() const { return channels_; }
    Hertz commonChannel() const { return channels_.common; }
    const Superframes& superframes() const { return superframes_; }
    /// From configure() on: the time that its gateways keep, in which the superframes begin at
    /// zero.
    const Clock& clock() const { return clock_; }
    /// Likewise: whether each node has a clock of its own, which only beacons set.
    bool hasDriftingClocks() const { return clocksDrift_; }
    const LinkModes& modes() const { return modes_; }
    bool hasCell(Cell cell) const {
        return cell.gts >= 0 && cell.gts < superframes_.gtsCount() && cell.channel >= 0 &&
               cell.channel < channels_.gtsChannels;
    }
    std::size_t gatewayCount() const { return gateways_.size(); }
    int beaconSlots() const {
        return std::min(superframes_.superframesPerBeacon(),
                        isTree_ ? TreeBeacons::kMaxSlots : kMaxBeaconSlots);
    }

    bool isTree() const { return isTree_; }
    /// From configure() on; null unless it is a tree.
    const TreeManager* tree() const { return tree_.get(); }
    bool hasListedParents() const { return tree_ && tree_->hasListedParents(); }
    /// A node's parent in a tree, and else its gateway.
    Address parentOf(Address node) const;
    /// A coordinator of a tree takes a child. False if that would close a loop, or lacks cells.
    bool attach(Address child, Address parent);
    /// The static assignments.
    int beaconSlotOf(Address gateway) const;
    Address gatewayOf(Address node) const { return gatewayOf_[node]; }
    bool hasStation(Address address) const { return stations_.contains(address); }
    const PanStation& station(Address address) const { return stations_.at(address); }

    const std::vector<Member>& nodesOf(Address gateway) const {
        return gateways_.at(gateway).nodes;
    }
    std::vector<Link> linksOf(Address station) const;
    /// The nodes with which a node has a cell, or flows that pass the gateway by.
    std::vector<Address> directNeighboursOf(Address node) const;
    const std::map<Address, PanStation>& stations() const { return stations_; }

    /// What the scheduler is given. Both are there after configure(), even if that has found the
    /// network unschedulable.
    const Topology& topology() const { return topology_; }
    const std::vector<Demand>& demands() const { return demands_; }

    GtsScheduler& scheduler() const { return *scheduler_; }
    bool hasChosenScheduler() const { return scheduler_ != &builtInScheduler_; }
    /// An error that names the scheduler, for an answer of its that cannot be used.
    ParameterError schedulerError(const std::string& problem) const;

    /// The links in use. Gateways that allocate their own report them here, for display only.
    const std::vector<Link>& schedule() const { return schedule_; }
    void show(const Link& link, bool inUse);

    void connect() override;
    void configure() override;
    void finish() override;
    std::string label() const override;
    void describe(Fields& fields) const override;

private:
    struct Gateway {
        const Transceiver* radio = nullptr;
        std::vector<Member> nodes;
    };

    Hertz readChannel(const std::string& parameter) const;
    void checkProfile() const;
    void checkMembers() const;
    void checkSinks() const;
    void assignGateways();
    void setClock();
    void setHopping();
    void checkBeaconSlots() const;

    void describeNetwork();
    void describeStar();
    void makeSchedule();
    void indexSchedule();
    std::vector<Link> readTable() const;
    void addDirectCells(std::vector<Link>& plan) const;
    std::vector<Link> checked(const std::vector<Link>& plan) const;
    void requireRoomForEachAlone(Topology trial) const;
    Unschedulable explained(const Unschedulable& error) const;
    void requireRoom(const std::vector<Link>& plan) const;
    std::vector<std::string> culpritsOfSlots() const;

    void checkTree() const;
    void plantTree();
    bool raiseBeaconOrder();
    void planTreeBeacons();
    void startTree();

    const std::uint16_t id_;
    const bool isTree_ = parameters().choice<bool>("topology", {{"star", false}, {"tree", true}});
    const bool formsItself_;  ///< A star that does; a tree has a formation of its own.
    bool hasAutomaticBeaconOrder_ = false;

    const int firstBeaconSlot_;
    ChannelPlan channels_;
    Superframes superframes_;
    LinkModes modes_{parameters()};
    Clock clock_;
    bool clocksDrift_ = parameters().choice<bool>("clocks", {{"ideal", false}, {"drifting", true}});
    bool reachesOutside_ = false;  ///< Some station is a real radio or a program.
    std::map<Address, PanStation> stations_;

    std::vector<Member> nodes_;  ///< Until they have their gateways.
    std::map<Address, Gateway> gateways_;
    ByAddress<Address, kNoAddress> gatewayOf_;
    PairScheduler builtInScheduler_{parameters()};
    GtsScheduler* scheduler_ = &builtInScheduler_;
    Topology topology_;
    std::vector<Demand> demands_;
    std::vector<Demand> directDemands_;          ///< Between nodes and their sinks.
    std::multimap<Address, Address> withSinks_;  ///< Each such pair, both ways round.
    std::vector<Link> schedule_;
    std::multimap<Address, Link> byStation_;

    std::unique_ptr<TreeManager> tree_;
    std::map<Address, TreeStation*> treeStations_;

    bool hasRunningGateway_ = false;
    std::vector<PanFollower*> followers_;
    Address followed_ = kNoAddress;
    Time followedUntil_{};  ///< After this, another coordinator may set the structure.
    std::set<std::string> warnings_;
    Timer noGateway_{host(), "gateways outside", [this] {
                         for (PanFollower* node : followers_) node->onGatewaysOutside();
                     }};
};

}  // namespace loraicn
