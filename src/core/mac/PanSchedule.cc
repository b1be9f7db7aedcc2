// SPDX-License-Identifier: MIT
// The part of Pan that has the schedule made, checks it, and sizes the multi-superframe for it.

#include <algorithm>

#include <set>
#include "core/kernel/PolicyModule.h"
#include "core/mac/Pan.h"
#include "core/mac/scheduling/PlanCheck.h"

namespace loraicn {

void Pan::describeNetwork() {
    if (topology_.automaticOrder) superframes_.multisuperframeOrder = superframes_.superframeOrder;
    if (tree_)
        demands_ = tree_->describe(topology_);
    else
        describeStar();
    topology_.superframes = superframes_;
    topology_.channels = channels_.gtsChannels;
    topology_.formsItself = formsItself_;
}

void Pan::describeStar() {
    std::size_t slots = 0;
    for (const auto& [address, gateway] : gateways_) {
        // A demodulator is of use only with a channel of its own. A static plan may insist on that.
        const int fitted = gateway.radio->demodulators();
        Topology::Coordinator& coordinator = topology_.coordinators.emplace_back();
        coordinator.address = address;
        coordinator.demodulators = formsItself_ ? std::min(fitted, channels_.gtsChannels) : fitted;
        for (const Member& node : gateway.nodes) {
            coordinator.children.push_back(node.address);
            const bool hasSink = node.sink != kNoAddress;
            for (const Direction direction : {Direction::Down, Direction::Up})
                if (auto demand = demandOf(node.needs, node.address, hasSink ? node.sink : address,
                                           direction)) {
                    if (hasSink) demand->direction = Direction::Direct;
                    (hasSink ? directDemands_ : demands_).push_back(*demand);
                }
        }
        // As in the published study, a node counts for one slot even if it uses none.
        const auto served = std::ranges::count_if(gateway.nodes, [](const Member& node) {
            return node.sink == kNoAddress && !node.needs.isSink;
        });
        slots = std::max(slots, static_cast<std::size_t>(served / coordinator.demodulators));
    }
    int& order = superframes_.multisuperframeOrder;
    while (topology_.automaticOrder && order < superframes_.beaconOrder &&
           std::cmp_less(superframes_.gtsCount(), slots))
        ++order;
}

// An automatic order grows until the plan fits. A network that forms itself needs the plan for
// nothing else, and starts even if the longest multi-superframe has no room for every node.
void Pan::makeSchedule() {
    const bool hasTable = !parameters().string("schedule").empty();
    if (hasTable) schedule_ = readTable();
    for (Topology trial = topology_;; trial.superframes = superframes_) {
        try {
            if (hasTable) return requireRoom(schedule_);
            if (tree_ && !hasChosenScheduler()) {
                schedule_ = tree_->planCells(trial);
                return;
            }
            std::vector<Link> plan = scheduler_->plan(trial, demands_);
            addDirectCells(plan);
            requireRoom(plan);
            if (!formsItself_) schedule_ = checked(plan);
            return;
        } catch (const Unschedulable& error) {
            if (topology_.automaticOrder &&
                (superframes_.multisuperframeOrder < superframes_.beaconOrder ||
                 raiseBeaconOrder())) {
                ++superframes_.multisuperframeOrder;
                continue;
            }
            if (formsItself_) return requireRoomForEachAlone(trial);
            throw explained(error);
        }
    }
}

// Each takes the first cell that the scheduler has left free, so links that share no radio share a
// slot on different channels.
void Pan::addDirectCells(std::vector<Link>& plan) const {
    if (directDemands_.empty()) return;
    CellMap taken;
    for (const Link& link : plan) taken.add(link);
    for (const Demand& demand : directDemands_) {
        const auto numbered = [&](int cell) {
            return demand.linkIn({cell / channels_.gtsChannels, cell % channels_.gtsChannels});
        };
        int cell = 0;
        while (!taken.fits(numbered(cell), 1)) ++cell;
        taken.add(plan.emplace_back(numbered(cell)));
    }
}

// A node whose demand an empty multi-superframe cannot meet would ask for every cell, in vain.
void Pan::requireRoomForEachAlone(Topology trial) const {
    std::map<Address, std::vector<Demand>> byChild;
    for (const Demand& demand : demands_) byChild[demand.child()].push_back(demand);
    for (const auto& [child, demands] : byChild) {
        for (Topology::Coordinator& coordinator : trial.coordinators)
            coordinator.children.assign(coordinator.address == demands[0].coordinator() ? 1 : 0,
                                        child);
        try {
            scheduler_->plan(trial, demands);
        } catch (const Unschedulable& error) {
            throw explained(error);
        }
    }
}

Unschedulable Pan::explained(const Unschedulable& error) const {
    std::vector<std::string> culprits = error.parameters();
    std::ranges::copy(culpritsOfSlots(), std::back_inserter(culprits));
    if (scheduler_ == &builtInScheduler_) return {std::move(culprits), error.what()};
    return {std::move(culprits), schedulerError(text("finds no room: ", error.what())).what()};
}

std::vector<Link> Pan::readTable() const {
    if (formsItself_)
        throw ParameterError({"schedule", "formation"}, "a schedule needs formation = \"static\"");
    if (scheduler_ != &builtInScheduler_)
        throw ParameterError({"schedule"},
                             schedulerError("and a schedule table exclude each other").what());
    PlanCheck check(topology_);
    parameters().parsed("schedule", [&](const std::string& csv) { readScheduleTable(csv, check); });
    std::set<Address> forgotten;
    for (const Demand& demand : check.unmet(demands_)) forgotten.insert(demand.child());
    for (const Demand& demand : check.unmet(directDemands_)) forgotten.insert(demand.sender);
    if (!forgotten.empty())
        host().warn(text("the schedule lacks a slot that ", forgotten.size(),
                         " node(s) need, the first being node ", *forgotten.begin(),
                         "; their frames for the CFP go in the CAP"));
    return check.links();
}

std::vector<Link> Pan::checked(const std::vector<Link>& plan) const {
    PlanCheck check(topology_);
    for (const Link& link : plan)
        if (const std::string problem = check.add(link); !problem.empty())
            throw schedulerError(text("has planned a cell from ", link.sender, " to ",
                                      link.receiver, " that cannot be used: ", problem));
    if (const std::vector<Demand> unmet = check.unmet(demands_); !unmet.empty())
        throw schedulerError(text("forgets node ", unmet.front().child(),
                                  ": it has planned no cell from ", unmet.front().sender, " to ",
                                  unmet.front().receiver));
    return check.links();
}

void Pan::requireRoom(const std::vector<Link>& plan) const {
    std::int64_t needed = 0;
    for (const Link& link : plan) needed = std::max(needed, std::int64_t{link.cell.gts} + 1);
    if (needed > superframes_.gtsCount())
        throw Unschedulable(
            {}, text("the schedule of ",
                     std::ranges::count_if(
                         stations_,
                         [&](const auto& each) { return gatewayOf(each.first) != kNoAddress; }),
                     " nodes needs ", needed, " guaranteed slots, but ",
                     topology_.automaticOrder ? "beaconOrder " : "multisuperframeOrder ",
                     superframes_.multisuperframeOrder, " allows only ", superframes_.gtsCount()));
}

std::vector<std::string> Pan::culpritsOfSlots() const {
    std::vector<std::string> culprits;
    std::set<std::string> seen;
    for (const auto& [address, gateway] : gateways_)
        for (const Member& node : gateway.nodes)
            for (const std::string& culprit : node.needs.culprits)
                if (seen.insert(culprit).second) culprits.push_back(culprit);
    culprits.emplace_back(topology_.automaticOrder ? "beaconOrder" : "multisuperframeOrder");
    culprits.emplace_back("^.numNodes");
    if (tree_) culprits.insert(culprits.end(), {"^.interval", "parents"});
    culprits.push_back(gateways_.begin()->second.radio->path() + ".demodulators");
    return culprits;
}

ParameterError Pan::schedulerError(const std::string& problem) const {
    return badAnswer(*scheduler_, problem);
}

}  // namespace loraicn
