// SPDX-License-Identifier: MIT
#include <algorithm>
#include <optional>

#include "omnetpp/Adapter.h"
#include "omnetpp/Envelope.h"
#include "omnetpp/view/Board.h"
#include "omnetpp/view/StationMap.h"
#include "omnetpp/view/Strip.h"

namespace loraicn::opp {

/// Shows a network in Qtenv. It only reads, and only when Qtenv redraws.
class NetworkView : public omnetpp::cSimpleModule {
protected:
    // The components are set up by the last of these stages.
    int numInitStages() const override { return Adapter::stagesOfSetUp() + 1; }
    void initialize(int stage) override;
    void refreshDisplay() const override;

private:
    Address selected() const { return static_cast<Address>(par("coordinator").intValue()); }
    Point corner() const { return {par("panelX").doubleValue(), par("panelY").doubleValue()}; }

    void clearPanel() const;
    /// Gives the network at least this width (0) or height (1).
    void enlarge(int dimension, double size) const;
    /// Returns its lower edge.
    double showPanel(Time now) const;

    std::vector<const Pan*> pans_;
    Ledger* ledger_ = nullptr;
    mutable std::optional<StationMap> map_;
    mutable std::optional<Sketch> panel_;
};

Define_Module(NetworkView);  // NOLINT

void NetworkView::initialize(int stage) {
    if (stage + 1 < numInitStages() || !hasGUI()) return;
    omnetpp::cModule& network = *getParentModule();
    const Medium* medium = nullptr;
    for (int id = 0; id <= getSimulation()->getLastComponentId(); ++id) {
        auto* adapter = dynamic_cast<Adapter*>(getSimulation()->getComponent(id));
        if (adapter == nullptr || !adapter->isReady()) continue;
        if (auto* ledger = Adapter::componentOf<Ledger>(adapter)) ledger_ = ledger;
        if (const auto* found = Adapter::componentOf<Medium>(adapter)) medium = found;
        const auto* pan = Adapter::componentOf<Pan>(adapter);
        if (pan != nullptr && network.containsModule(adapter)) pans_.push_back(pan);
    }
    if (ledger_ == nullptr) return;
    const double size = par("mapSize");
    clearPanel();
    map_.emplace(network, Area{par("mapX"), par("mapY"), size, size}, *ledger_, medium);
    panel_.emplace(*network.getCanvas()->getRootFigure(), "panel", 1);
}

// The optional modules of a network stand where the panel needs its width.
void NetworkView::clearPanel() const {
    const Area panel{corner().x, corner().y - 30, Board::kWidth, 400};
    for (omnetpp::cModule::SubmoduleIterator each(getParentModule()); !each.end(); ++each) {
        omnetpp::cDisplayString& display = (*each)->getDisplayString();
        const auto coordinate = [&](int index) {
            return std::strtod(display.getTagArg("p", index), nullptr);
        };
        if (!panel.contains({coordinate(0), coordinate(1), 0, 0})) continue;
        display.setTagArg("p", 0, std::lround(panel.x + panel.width + 70));
        enlarge(0, panel.x + panel.width + 140);
    }
}

void NetworkView::enlarge(int dimension, double size) const {
    omnetpp::cDisplayString& display = getParentModule()->getDisplayString();
    if (std::strtod(display.getTagArg("bgb", dimension), nullptr) < size)
        display.setTagArg("bgb", dimension, std::lround(size + 1));
}

void NetworkView::refreshDisplay() const {
    if (!map_ || !panel_) return;
    courier().catchUp();
    const Time now = courier().present().time;
    const bool isBusy = map_->draw(now, selected());
    const double bottom = showPanel(now);
    panel_->finish();

    enlarge(1, bottom);
    getParentModule()->getCanvas()->setAnimationSpeed(par(isBusy ? "busySpeed" : "idleSpeed"),
                                                      this);
}

double NetworkView::showPanel(Time now) const {
    Point at = corner();
    panel_->text(at, ledger_->label());
    at.y += 44;
    if (Board* board = Board::on(*getParentModule())) at.y += board->drawAt(at);

    const Lettering style{.size = 9};
    for (const char* kind : {"Beacon", "Interest", "Data", "Indication", "ACK"}) {
        panel_->box(at + Point{0, 2}, 11, 11, colourOf(kind));
        panel_->text(at + Point{14, 0}, kind, style);
        at.x += 24 + style.extentOf(kind).x;
    }
    panel_->text(at, "✕ collision", {.size = 9, .colour = "#D55E00"});
    at = {corner().x, at.y + 22};
    for (const Pan* pan : pans_)
        if (pan->stations().begin()->second.hasSuperframes)
            at.y += drawStrip(*panel_, at, *pan, selected(), now);
    return at.y;
}

}  // namespace loraicn::opp
