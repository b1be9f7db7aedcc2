// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <functional>

#include "core/kernel/Parameters.h"

namespace loraicn {

/// A stream of 32-bit numbers from a seed.
using Generator = std::function<std::uint32_t()>;

Generator knuthLcg(std::uint32_t seed);
Generator xorshift(std::uint32_t seed);
Generator mersenneTwister(std::uint32_t seed);
/// The first word of SHA-256 over the seed and a counter, each four bytes big-endian.
Generator sha256Counter(std::uint32_t seed);

/// The generator behind a device's back-off, which is seeded anew at each boot.
class DeviceRandom {
public:
    explicit DeviceRandom(Host& host);

    void boot();
    std::uint32_t below(std::uint32_t bound) {
        return generator_ ? generator_() % bound : host_.rng().below(bound);
    }

private:
    enum class Seeding : std::uint8_t { Fresh, PerDevice, Constant };

    Host& host_;
    Generator (*make_)(std::uint32_t);
    Seeding seeding_;
    std::uint32_t deviceId_;
    Generator generator_;  ///< Empty for the ideal one.
};

}  // namespace loraicn
