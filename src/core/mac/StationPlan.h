// SPDX-License-Identifier: MIT
#pragma once

#include <vector>

#include "core/mac/Superframes.h"
#include "core/phy/ListenPlan.h"

namespace loraicn {

/// When one DSME station listens. It sleeps in between.
class StationPlan final : public ListenPlan {
public:
    struct Duties {
        bool beacons = false;
        bool cap = false;
        std::vector<int> receiveSlots;  ///< GTS numbers, ascending.
    };

    StationPlan(const Superframes& superframes, Hertz commonChannel, Hertz gtsChannel,
                Duties duties)
        : superframes_(superframes),
          commonChannel_(commonChannel),
          gtsChannel_(gtsChannel),
          duties_(std::move(duties)) {}

    Window windowAt(Time time) const override;
    Time listeningBefore(Time time) const override;
    SlotUse slotsBefore(Time time) const override;
    bool isSlotStart(Time time) const override {
        return time % superframes_.slot() == Time{0} && !superframes_.capFrom(time).contains(time);
    }

private:
    Hertz channelOfSlot(std::int64_t slotIndex) const;

    Superframes superframes_;
    Hertz commonChannel_;
    Hertz gtsChannel_;
    Duties duties_;
};

}  // namespace loraicn
