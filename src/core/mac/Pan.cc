// SPDX-License-Identifier: MIT
#include "core/mac/Pan.h"

#include <algorithm>
#include <cmath>

#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(Pan);

namespace {
constexpr int kMaxOrder = 14;
constexpr int kAutomatic = -1;
}  // namespace

Pan::Pan(Host& host)
    : Component(host),
      id_(static_cast<std::uint16_t>(parameters().integer("panId", 0, 0xFFFE))),
      commonChannel_(readChannel("commonChannel")),
      gtsChannel_(readChannel("gtsChannel")),
      superframes_{.symbol = parameters().duration("symbolDuration"),
                   .superframeOrder = parameters().integer("superframeOrder", 0, kMaxOrder),
                   .multisuperframeOrder =
                       parameters().integer("multisuperframeOrder", kAutomatic, kMaxOrder),
                   .beaconOrder = parameters().integer("beaconOrder", 0, kMaxOrder),
                   .capReduction = parameters().choice<CapReduction>(
                       "capReduction", {{"off", CapReduction::Off},
                                        {"on", CapReduction::On},
                                        {"alternating", CapReduction::Alternating}})} {
    parameters().real("symbolDuration", 0, 1);
    const int so = superframes_.superframeOrder;
    const int mo = superframes_.multisuperframeOrder;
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

Hertz Pan::readChannel(const std::string& parameter) const {
    return std::llround(parameters().real(parameter, 100, 3000) * 1e6);
}

void Pan::setCoordinator(const Transceiver& radio) {
    if (coordinator_ != nullptr)
        throw ParameterError({"address"},
                             text(path(), " has two stations with the coordinator's address 0"));
    coordinator_ = &radio;
}

void Pan::associate(Member node) {
    if (!addresses_.insert(node.address).second)
        throw ParameterError({"address"},
                             text(path(), " has two stations with the address ", node.address));
    nodes_.push_back(std::move(node));
}

void Pan::configure() {
    if (coordinator_ == nullptr) throw ParameterError({}, "no gateway belongs to this PAN");
    if (nodes_.empty()) throw ParameterError({"^.numNodes"}, "the network needs at least one node");
    if (superframes_.symbol == Time{0})
        superframes_.symbol = coordinator_->modulation().symbolTime();
    for (const auto& [name, channel] :
         {std::pair{"commonChannel", commonChannel_}, {"gtsChannel", gtsChannel_}})
        if (!coordinator_->hasSubBandFor(channel))
            throw ParameterError({name, coordinator_->path() + ".subBands"},
                                 text(name, " (", static_cast<double>(channel) / 1e6,
                                      " MHz) lies in none of the radio's subBands"));

    // Receiving right before transmitting lets a node answer an Interest in the next slot.
    for (const Member& node : nodes_) {
        if (node.needs.receiveSlot) schedule_.push_back({MacService::kCoordinator, node.address});
        if (node.needs.transmitSlot) schedule_.push_back({node.address, MacService::kCoordinator});
    }
    chooseMultisuperframeOrder();
}

void Pan::finish() { emit(signal("multisuperframeOrder"), superframes_.multisuperframeOrder); }

void Pan::chooseMultisuperframeOrder() {
    int& order = superframes_.multisuperframeOrder;
    const bool automatic = order == kAutomatic;
    if (automatic) {
        // As in the published study, a node counts for one slot even if it uses none.
        const auto wanted = std::max(std::ssize(schedule_), std::ssize(nodes_));
        order = superframes_.superframeOrder;
        while (order < superframes_.beaconOrder && superframes_.gtsCount() < wanted) ++order;
    }
    if (superframes_.gtsCount() < std::ssize(schedule_))
        throw Unschedulable(
            {automatic ? "beaconOrder" : "multisuperframeOrder", "^.numNodes"},
            text("the schedule of ", nodes_.size(), " nodes needs ", schedule_.size(),
                 " guaranteed slots, but ", automatic ? "beaconOrder " : "multisuperframeOrder ",
                 order, " allows only ", superframes_.gtsCount()));
}

std::string Pan::label() const {
    return text("SO ", superframes_.superframeOrder, ", MO ", superframes_.multisuperframeOrder,
                ", BO ", superframes_.beaconOrder);
}

void Pan::describe(Fields& fields) const {
    fields.add("slot", superframes_.slot());
    fields.add("multi-superframe", superframes_.multisuperframe());
    fields.add("beacon interval", superframes_.beaconInterval());
    fields.group("schedule", text(schedule_.size(), " of ", superframes_.gtsCount(), " GTS"), [&] {
        for (std::size_t gts = 0; gts < schedule_.size(); ++gts)
            fields.add(text("GTS ", gts), schedule_[gts].sender, " to ", schedule_[gts].receiver);
    });
}

}  // namespace loraicn
