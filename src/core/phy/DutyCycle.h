// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/kernel/Queue.h"
#include "core/kernel/Time.h"
#include "core/phy/Modulation.h"

namespace loraicn {

/// A range of frequencies with one airtime budget.
struct SubBand {
    std::string name;
    Hertz low;
    Hertz high;
    double limit;  ///< The share of any hour that one radio may transmit.
};

/// Reads a list such as "865-868MHz 1%, 869.4-869.65MHz 10%".
std::vector<SubBand> parseSubBands(const std::string& list);

/// One radio's airtime in one sub-band.
class AirtimeMeter {
public:
    /// Transmissions before `countsFrom` use up the budget, but are in no result.
    explicit AirtimeMeter(SubBand band, Time countsFrom = {})
        : band_(std::move(band)), countsFrom_(countsFrom) {}

    /// Transmissions come in order, and do not overlap.
    void add(Interval transmission);

    /// The first time from `now` on at which a frame of this length keeps every hour within the
    /// limit, less a `reserve`; kNever if none does.
    Time clearFrom(Time now, Time length, Time reserve) const;

    const SubBand& band() const { return band_; }
    Time total() const { return total_; }
    /// The airtime from an hour before `now` on.
    Time usedAt(Time now) const;
    /// The share of the busiest hour, or of the whole run if that is shorter.
    double peakShare(Time runLength) const;

private:
    SubBand band_;
    Time countsFrom_;
    Queue<Interval> lastHour_;
    Time inLastHour_{};
    Time busiestHour_{};
    Time total_{};
};

/// One radio's airtime in all of its sub-bands. A channel is as wide as the bandwidth, and one
/// that no sub-band holds whole is charged to each that it reaches into.
class AirtimeBudget {
public:
    AirtimeBudget(std::vector<SubBand> bands, Hertz bandwidth, Time countsFrom = {});

    const std::vector<AirtimeMeter>& meters() const { return meters_; }
    /// The sub-band of the channel's centre, or null.
    const SubBand* bandAt(Hertz channel) const;
    /// Whether both edges of the channel lie in that sub-band.
    bool holds(Hertz channel) const;
    /// Whether some sub-band is charged for both channels.
    bool chargesBoth(Hertz channel, Hertz other) const;

    void add(Hertz channel, Interval transmission);
    /// A transmission from before time zero, which covered the frequencies from `low` to `high`.
    void recall(Hertz low, Hertz high, Interval transmission);
    /// As AirtimeMeter::clearFrom, for all sub-bands that are charged.
    Time clearFrom(Hertz channel, Time now, Time length, Time reserve) const;

private:
    /// The sub-band that holds the channel whole, or null.
    const SubBand* holderOf(Hertz channel) const;
    /// A test of whether a meter is charged for the channel.
    auto chargedFor(Hertz channel) const;

    std::vector<AirtimeMeter> meters_;
    Hertz halfWidth_;
    /// A station has few channels. For some, the place of the one meter that is charged.
    std::array<std::pair<Hertz, std::size_t>, 2> recent_{{{-1, 0}, {-1, 0}}};
};

}  // namespace loraicn
