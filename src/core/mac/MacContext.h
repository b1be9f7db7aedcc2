// SPDX-License-Identifier: MIT
#pragma once

#include "core/kernel/Host.h"
#include "core/mac/MacFrame.h"
#include "core/mac/Pan.h"

namespace loraicn {

/// What the parts of a DSME MAC need of the whole.
class MacContext {
public:
    virtual ~MacContext() = default;

    virtual const Pan& pan() const = 0;
    virtual Time airtime(std::size_t frameSize) const = 0;
    virtual void toRadio(MessagePtr request) = 0;
    virtual void discard(const MacFrame& frame, Loss cause) = 0;

    Time symbols(int count) const { return pan().superframes().symbol * count; }
};

}  // namespace loraicn
