// SPDX-License-Identifier: MIT
#include <cmath>
#include <numbers>

#include "core/kernel/Registry.h"
#include "core/phy/Placement.h"

namespace loraicn {

/// Ring k has a radius of k spacings and floor(2 pi k) places, one spacing apart.
class RingPlacement : public Placement {
public:
    using Placement::Placement;

    Position positionOf(int place) const override {
        if (place == 0) return centre_;
        int ring = 1;
        int index = place - 1;
        for (; index >= placesOn(ring); ++ring) index -= placesOn(ring);
        const double angle = kTurn * index / placesOn(ring);
        const double radius = ring * spacing_;
        return {centre_.x + (radius * std::cos(angle)), centre_.y + (radius * std::sin(angle))};
    }

private:
    static constexpr double kTurn = 2 * std::numbers::pi;
    static int placesOn(int ring) { return static_cast<int>(kTurn * ring); }

    const Position centre_{parameters().real("centreX"), parameters().real("centreY")};
    const double spacing_ = parameters().real("spacing", 0);
};

LORAICN_COMPONENT(RingPlacement);

}  // namespace loraicn
