// SPDX-License-Identifier: MIT
#pragma once

#include <omnetpp.h>

#include <limits>

#include "core/kernel/Rng.h"

namespace loraicn::opp {

/// A component's own stream as an OMNeT++ generator, for the distributions in its parameters.
class StreamRng : public omnetpp::cRNG {
public:
    explicit StreamRng(Rng stream) : stream_(stream) {}

    Rng& stream() { return stream_; }

    void initialize(int /*seedSet*/, int /*rngId*/, int /*numRngs*/, int /*partition*/,
                    int /*partitions*/, omnetpp::cConfiguration* /*config*/) override {}
    void selfTest() override {}
    std::uint32_t intRand() override { return stream_.next32(); }
    std::uint32_t intRandMax() override { return std::numeric_limits<std::uint32_t>::max(); }
    std::uint32_t intRand(std::uint32_t bound) override { return stream_.below(bound); }
    double doubleRand() override { return stream_.unit(); }
    double doubleRandNonz() override { return (intRand() + 0.5) * 0x1p-32; }
    double doubleRandIncl1() override { return intRand() / static_cast<double>(intRandMax()); }

private:
    Rng stream_;
};

}  // namespace loraicn::opp
