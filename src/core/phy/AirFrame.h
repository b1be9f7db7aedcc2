// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/items/Item.h"
#include "core/kernel/Address.h"
#include "core/kernel/Bytes.h"
#include "core/kernel/Fields.h"

namespace loraicn {

/// What a radio's frame filter compares.
struct FilterKey {
    std::uint16_t network = 0;
    Address address = kNoAddress;
    bool anyGateway = false;  ///< Every gateway of the network takes it, as in LoRaWAN.

    bool operator==(const FilterKey&) const = default;
};

/// The payload of a LoRa transmission. It stays parsed; bytes are made only on request.
class AirFrame : public Inspectable, public ItemBearer {
public:
    /// Equal to encode().size().
    virtual std::size_t size() const = 0;
    virtual Bytes encode() const = 0;
    /// A frame for kNoAddress reaches the radios that wait for a reply.
    virtual FilterKey recipient() const = 0;

    /// The size() of a frame that is queued or sent, and so no longer changes. It is kept.
    std::size_t finalSize() const {
        if (kept_.size == 0) kept_.size = size();
        return kept_.size;
    }

private:
    /// A copy of a frame may be changed, so it starts without.
    struct Kept {
        Kept() = default;
        Kept(const Kept& /*other*/) {}
        // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp): it only forgets
        Kept& operator=(const Kept& /*other*/) {
            size = 0;
            return *this;
        }
        std::size_t size = 0;
    };

    mutable Kept kept_;
};

using AirFramePtr = std::shared_ptr<const AirFrame>;

}  // namespace loraicn
