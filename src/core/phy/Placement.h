// SPDX-License-Identifier: MIT
#pragma once

#include "core/kernel/Component.h"
#include "core/phy/PathLoss.h"

namespace loraicn {

/// Gives positions to the radios that have none of their own.
class Placement : public Component {
public:
    using Component::Component;

    /// Place 0 is the gateway's.
    virtual Position positionOf(int place) const = 0;
};

}  // namespace loraicn
