// SPDX-License-Identifier: MIT
#include <inet/mobility/base/StationaryMobilityBase.h>

#include "core/phy/Placement.h"
#include "omnetpp/Adapter.h"

namespace loraicn::opp {

/// Stands still where one of our placements says.
class PlacedMobility : public inet::StationaryMobilityBase {
protected:
    void setInitialPosition() override {
        const auto* placement =
            Adapter::componentOf<Placement>(getModuleByPath(par("placementModule")));
        if (placement == nullptr)
            throw omnetpp::cRuntimeError("placementModule is not a placement");
        const Position position = placement->positionOf(par("place"));
        lastPosition = {position.x, position.y, 0};
    }
};

Define_Module(PlacedMobility);  // NOLINT

}  // namespace loraicn::opp
