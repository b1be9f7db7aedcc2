// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernel/Time.h"

namespace loraicn {

/// A channel is its centre frequency.
using Hertz = std::int64_t;

/// LoRa settings. Frames always have an explicit header and a payload CRC.
struct Modulation {
    int spreadingFactor = 7;
    Hertz bandwidth = 125'000;
    int codingRate = 5;  ///< The n of 4/n.
    int preambleSymbols = 8;

    Time symbolTime() const;
    /// With the 4.25 symbols of the sync word.
    Time preambleTime() const { return symbolTime() * ((4 * preambleSymbols) + 17) / 4; }
    Time airtime(std::size_t bytes) const;
    /// In dBm, for an SX1276.
    double sensitivity() const;

    /// Whether a receiver set to this can demodulate `other`.
    bool matches(const Modulation& other) const {
        return spreadingFactor == other.spreadingFactor && bandwidth == other.bandwidth;
    }
};

}  // namespace loraicn
