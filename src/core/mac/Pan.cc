// SPDX-License-Identifier: MIT
#include "core/mac/Pan.h"

#include <algorithm>
#include <cmath>

#include "core/kernel/Registry.h"
#include "core/mac/Coverage.h"

namespace loraicn {

LORAICN_COMPONENT(Pan);

namespace {

constexpr int kAutomatic = -1;
constexpr int kLeastAutomaticBeaconOrder = 7;
}  // namespace

Pan::Pan(Host& host)
    : Component(host),
      id_(static_cast<std::uint16_t>(parameters().integer("panId", 0, 0xFFFE))),
      formsItself_(parameters().choice<bool>("formation", {{"static", false}, {"dynamic", true}}) &&
                   !isTree_),

      firstBeaconSlot_(parameters().integer("firstBeaconSlot")),
      channels_{.common = readChannel("commonChannel"),
                .firstGts = readChannel("gtsChannel"),
                .gtsChannels = parameters().integer("numGtsChannels", 1, ChannelPlan::kMaxChannels),
                .hops = parameters().choice<bool>("channelDiversity",
                                                  {{"adaptation", false}, {"hopping", true}}),
                .profile = parameters().choice<Profile>(
                    "profile", {{"standard", Profile::Standard}, {"opendsme", Profile::OpenDsme}})},
      superframes_{
          .symbol = parameters().duration("symbolDuration"),
          .superframeOrder = parameters().integer("superframeOrder", 0, kMaxOrder),
          .multisuperframeOrder =
              parameters().integer("multisuperframeOrder", kAutomatic, kMaxOrder),
          .beaconOrder = parameters().integer("beaconOrder", isTree_ ? kAutomatic : 0, kMaxOrder),
          .capReduction = parameters().choice<CapReduction>(
              "capReduction", {{"off", CapReduction::Off},
                               {"on", CapReduction::On},
                               {"alternating", CapReduction::Alternating}}),
          .extraSlots = parameters().flag("useExtraSlots")} {
    parameters().real("symbolDuration", 0, 1);
    topology_.automaticOrder = superframes_.multisuperframeOrder == kAutomatic;
    superframes_.extraSlots = (superframes_.extraSlots || followsOpenDsme()) &&
                              superframes_.capReduction == CapReduction::On;
    checkProfile();
    const int so = superframes_.superframeOrder;
    const int mo = superframes_.multisuperframeOrder;
    hasAutomaticBeaconOrder_ = superframes_.beaconOrder == kAutomatic;
    if (hasAutomaticBeaconOrder_)
        superframes_.beaconOrder = std::max({kLeastAutomaticBeaconOrder, so, mo});
    const int bo = superframes_.beaconOrder;
    if (mo != kAutomatic && (mo < so || mo > bo))
        throw ParameterError({"multisuperframeOrder", "superframeOrder", "beaconOrder"},
                             text("the orders must satisfy SO <= MO <= BO, but are SO ", so,
                                  ", MO ", mo, ", BO ", bo));
    if (so > bo)
        throw ParameterError(
            {"superframeOrder", "beaconOrder"},
            text("superframeOrder (", so, ") must not exceed beaconOrder (", bo, ')'));
}

void Pan::checkProfile() const {
    if (!followsOpenDsme()) return;
    if (superframes_.capReduction == CapReduction::Alternating)
        throw ParameterError({"capReduction", "profile"},
                             "openDSME's CAP reduction is on or off, and never alternates");
    if (channels_.hops && channels_.gtsChannels != ChannelPlan::kMaxChannels)
        throw ParameterError({"numGtsChannels", "channelDiversity", "profile"},
                             text("openDSME hops over ", ChannelPlan::kMaxChannels,
                                  " channels, but numGtsChannels is ", channels_.gtsChannels));
}

Hertz Pan::readChannel(const std::string& parameter) const {
    return std::llround(parameters().real(parameter, 100, 3000) * 1e6);
}

void Pan::addStation(const PanStation& station) {
    const auto [owner, isNew] = stations_.emplace(station.address, station);
    if (!isNew)
        throw ParameterError(
            {station.mac->path() + ".address", owner->second.mac->path() + ".address"},
            text(path(), " has two stations with the address ", station.address));
    reachesOutside_ |= station.radio->isOutside();
    if (station.isCoordinator) gateways_[station.address].radio = station.radio;
}

void Pan::addNode(Member node) {
    if (!nodes_.empty() && nodes_.back().address == node.address) nodes_.pop_back();
    nodes_.push_back(std::move(node));
}

void Pan::connect() {
    if (auto* chosen = optionalPolicy<GtsScheduler>("schedulerModule")) scheduler_ = chosen;
}

void Pan::configure() {
    checkMembers();
    if (!isTree_) checkSinks();
    modes_.prepare(host(), stations_);
    isTree_ ? plantTree() : assignGateways();
    if (superframes_.symbol == Time{0})
        superframes_.symbol = gateways_.begin()->second.radio->modulation().symbolTime();
    setClock();
    setHopping();
    describeNetwork();
    checkBeaconSlots();
    makeSchedule();
    if (isTree_) startTree();
    indexSchedule();
}

void Pan::indexSchedule() {
    byStation_.clear();
    for (const Link& link : schedule_)
        for (const Address station : {link.sender, link.receiver})
            byStation_.emplace(station, link);
}

void Pan::checkMembers() const {
    for (const Member& node : nodes_)
        if (const bool any = node.gateway == kNoAddress || node.gateway == Member::kFirstGateway;
            any ? gateways_.empty() : !gateways_.contains(node.gateway))
            throw ParameterError(
                {station(node.address).mac->path() + ".gatewayAddress", "^.gateway.address",
                 "^.gateway.isGateway", "^.numGateways"},
                any ? "no gateway belongs to this PAN"
                    : text("no gateway with the address ", node.gateway, " belongs to this PAN"));
    if (nodes_.empty()) throw ParameterError({"^.numNodes"}, "the network needs at least one node");
    const PanStation& first = station(gateways_.begin()->first);
    for (const auto& [address, other] : stations_)
        if (other.linkLayer != first.linkLayer)
            throw ParameterError(
                {other.mac->path() + ".^.linkLayer", first.mac->path() + ".^.linkLayer"},
                text(other.mac->path(), " speaks ", other.linkLayer, ", but ", first.mac->path(),
                     " speaks ", first.linkLayer, "; a PAN has one link layer"));
    if (!isTree_ && !parameters().string("parents").empty())
        throw ParameterError({"parents", "topology"},
                             "only a tree has parents; use the network loraicn.networks.Tree");
    if (!first.hasSuperframes && parameters().string("formation") == "dynamic")
        host().warn(
            text("joining is not modelled for ", first.linkLayer,
                 ", so formation = \"dynamic\" does nothing and nodes start with their gateway"));
    if (!first.hasSuperframes && !parameters().string("schedule").empty())
        host().warnAbout({"schedule"}, text(first.linkLayer,
                                            " has no guaranteed slots, so the "
                                            "schedule does nothing"));
    if (!first.hasSuperframes && scheduler_ != &builtInScheduler_)
        host().warn(
            text(first.linkLayer, " has no guaranteed slots, so the scheduler does nothing"));
}

void Pan::checkSinks() const {
    for (const Member& node : nodes_) {
        if (node.sink == kNoAddress) continue;
        const PanStation& own = station(node.address);
        const auto refuse = [&](const std::string& cause, const std::string& other) {
            return ParameterError({own.mac->path() + ".sinkAddress", other}, cause);
        };
        const auto sink = std::ranges::find(nodes_, node.sink, &Member::address);
        if (sink == nodes_.end() || !sink->needs.isSink || node.needs.isSink)
            throw refuse(text("sinkAddress is ", node.sink,
                              ", but that must be the address of a node with isSink = true, which "
                              "has no sink itself"),
                         "^.numNodes");
        if (own.rateUse == RateUse::PerFrame)
            throw refuse(
                text(own.linkLayer, " has no links between nodes, so there can be no sinkAddress"),
                "^.numNodes");
        if (formsItself_ && own.hasSuperframes)
            throw refuse(
                "cells between nodes are not negotiated, so a sinkAddress needs formation = "
                "\"static\"",
                "formation");
        if (node.needs.requestInterval != kNever)
            throw refuse(
                "a sink does not poll or command its nodes; with a sinkAddress, choose traffic "
                "whose items the nodes create",
                "^.numNodes");
    }
}

void Pan::checkBeaconSlots() const {
    if (station(gateways_.begin()->first).hasSuperframes && std::ssize(gateways_) > beaconSlots())
        throw Unschedulable(
            {"beaconOrder", "^.numGateways"},
            text(gateways_.size(), " gateways need a beacon slot each, but there are ",
                 beaconSlots()));
}

void Pan::assignGateways() {
    std::vector<const PanStation*> candidates;
    candidates.reserve(gateways_.size());
    for (const auto& [address, gateway] : gateways_) candidates.push_back(&station(address));
    Coverage coverage(host(), modes_, std::move(candidates));
    for (Member& node : std::exchange(nodes_, {})) {
        const PanStation& mac = station(node.address);
        if (node.gateway == Member::kFirstGateway) node.gateway = gateways_.begin()->first;
        node.gateway = coverage.assign(mac, node.gateway, formsItself_ && mac.hasSuperframes);
        gatewayOf_.set(node.address, node.gateway);
        const bool hasSink = node.sink != kNoAddress;
        const Address partner =
            mac.rateUse == RateUse::PerFrame ? coverage.strongestFor(mac) : node.gateway;
        modes_.assign(mac, station(node.gateway), station(hasSink ? node.sink : partner));
        if (hasSink) {
            withSinks_.insert({{node.address, node.sink}, {node.sink, node.address}});
            const DataRate rate = DataRate::at(modes_.modeOf(node.address)->spreadingFactor);
            if (mac.radio->marginAt(*station(node.sink).radio, rate).value_or(0) < 0)
                warnOnce("nodes are too weak to reach their sink");
        }
        gateways_.at(node.gateway).nodes.push_back(std::move(node));
    }
}

int Pan::beaconSlotOf(Address gateway) const {
    if (tree_) return tree_->beaconSlotOf(gateway).value_or(0);
    const auto rank = std::distance(gateways_.begin(), gateways_.find(gateway));
    return static_cast<int>((firstBeaconSlot_ + rank) % beaconSlots());
}

std::vector<Link> Pan::linksOf(Address station) const {
    std::vector<Link> links;
    for (auto [each, end] = byStation_.equal_range(station); each != end; ++each)
        links.push_back(each->second);
    return links;
}

std::vector<Address> Pan::directNeighboursOf(Address node) const {
    std::set<Address> neighbours;
    for (auto [each, end] = withSinks_.equal_range(node); each != end; ++each)
        neighbours.insert(each->second);
    for (auto [each, end] = byStation_.equal_range(node); each != end; ++each)
        if (const Link& link = each->second; link.direction == Direction::Direct)
            neighbours.insert(link.sender == node ? link.receiver : link.sender);
    return {neighbours.begin(), neighbours.end()};
}

void Pan::show(const Link& link, bool inUse) {
    if (!formsItself_) return;
    if (inUse)
        schedule_.push_back(link);
    else
        std::erase(schedule_, link);
}

void Pan::finish() { emit(signal("multisuperframeOrder"), superframes_.multisuperframeOrder); }

std::string Pan::label() const {
    return text("SO ", superframes_.superframeOrder, ", MO ", superframes_.multisuperframeOrder,
                ", BO ", superframes_.beaconOrder);
}

void Pan::describe(Fields& fields) const {
    fields.add("slot", superframes_.slot());
    fields.add("multi-superframe", superframes_.multisuperframe());
    fields.add("beacon interval", superframes_.beaconInterval());
    fields.group("schedule", text(schedule_.size(), " cells in ", superframes_.gtsCount(), " GTS"),
                 [&] {
                     for (const Link& link : schedule_)
                         fields.add(text("GTS ", link.cell.gts, ", channel ", link.cell.channel),
                                    link.sender, " to ", link.receiver);
                 });
}

}  // namespace loraicn
