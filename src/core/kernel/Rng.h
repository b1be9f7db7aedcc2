// SPDX-License-Identifier: MIT
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>

namespace loraicn {

/// One stream of random numbers: SplitMix64 (Steele, Lea and Flood, OOPSLA 2014).
///
/// The distributions use the formulas of OMNeT++'s, so that a parameter such as `exponential(60s)`
/// takes the same values on every host. Those of <random> differ between standard libraries.
class Rng {
public:
    explicit Rng(std::uint64_t state) : state_(state) {}

    /// The stream of the module at `path`. It does not depend on which other modules exist.
    static Rng forModule(std::uint64_t seedSet, std::string_view path) {
        return Rng(Rng(seedSet).next()).further(path);
    }
    /// From the unused stream of a path: that of the path with `letters` added.
    Rng further(std::string_view letters) const {
        std::uint64_t key = state_;
        for (const char letter : letters)
            key = Rng(key ^ static_cast<unsigned char>(letter)).next();
        return Rng(key);
    }

    std::uint64_t state() const { return state_; }

    std::uint64_t next() {
        std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    std::uint32_t next32() { return static_cast<std::uint32_t>(next() >> 32); }

    /// Uniform on [0, 1).
    double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

    /// Uniform on 0 to bound - 1.
    std::uint32_t below(std::uint32_t bound) { return static_cast<std::uint32_t>(next() % bound); }

    double uniform(double low, double high) { return low + (unit() * (high - low)); }

    double exponential(double mean) { return -mean * std::log(1.0 - unit()); }

    /// Box-Muller.
    double normal(double mean, double deviation) {
        const double u = 1.0 - unit();
        const double v = 1.0 - unit();
        return mean +
               (deviation * std::sqrt(-2.0 * std::log(u)) * std::cos(std::numbers::pi * 2 * v));
    }

private:
    std::uint64_t state_;
};

}  // namespace loraicn
