// SPDX-License-Identifier: MIT
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/kernel/PolicyModule.h"
#include "core/kernel/Registry.h"
#include "core/phy/Propagation.h"
#include "core/phy/Radio.h"

namespace loraicn {

void LogDistance::readMedium(const Parameters& medium) {
    loss_ = {medium.real("referenceLoss"), medium.real("referenceDistance", 1e-3),
             medium.real("pathLossExponent", 0.1, 10)};
}

using LogDistancePropagation = PolicyModule<LogDistance>;
LORAICN_COMPONENT(LogDistancePropagation);

bool LogDistance::isPlain() const {
    return typeid(*this) == typeid(LogDistance) || typeid(*this) == typeid(LogDistancePropagation);
}

/// Hata's formulas for Okumura's measurements (IEEE Trans. Vehicular Technology 29(3), 1980).
class HataPropagation : public Component, public Propagation {
public:
    using Component::Component;

    void start() override {
        if (sawOtherHeights_ || !wasMeasured(baseHeight_, mobileHeight_))
            host().warn(
                "Hata's formulas hold for a baseHeight of 30 to 200 m and a mobileHeight of 1 to "
                "10 m, so the path loss is extrapolated");
    }

    bool isPlain() const override { return true; }

    void noteChannel(Hertz channel) override {
        sawOtherBand_ |= std::abs((static_cast<double>(channel) / 1e6 / megahertz_) - 1) > 0.1;
    }

    double meanLoss(const RadioPath& path) override {
        // Far below the kilometre at which the measurements begin, the formulas would promise less
        // loss than in a vacuum.
        return std::max(lossOn(path).at(path.distance), freeSpace_.at(path.distance));
    }

    double horizon(double loss, std::optional<double> tallest) const override {
        if (!tallest) return usual_.distanceAt(loss);
        return lossBetween(std::max(*tallest, baseHeight_), std::max(kHighestMobile, mobileHeight_))
            .distanceAt(loss);
    }

    void finish() override {
        if (sawOtherBand_)
            warnOfResult(
                "frames were sent in another band than the one for which the path loss was "
                "worked out; set the propagation's frequency to that of the channels");
    }

private:
    enum class Terrain : std::uint8_t { LargeCity, City, Suburban, Open };

    static constexpr double kHighestMobile = 10;

    static bool wasMeasured(double base, double mobile) {
        return base >= 30 && base <= 200 && mobile >= 1 && mobile <= kHighestMobile;
    }

    // The higher antenna is the base. The formula for the other one is a straight line, which must
    // not be followed up to the mast of a second gateway.
    PathLoss lossOn(const RadioPath& path) {
        if (!path.sender.antennaHeight() && !path.receiver.antennaHeight()) return usual_;
        const auto heightOf = [&](const Radio& radio) {
            return std::max(0.1, radio.antennaHeight().value_or(
                                     radio.isAtGateway() ? baseHeight_ : mobileHeight_));
        };
        const auto [mobile, base] = std::minmax({heightOf(path.sender), heightOf(path.receiver)});
        sawOtherHeights_ |=
            path.sender.isAtGateway() != path.receiver.isAtGateway() && !wasMeasured(base, mobile);
        return lossBetween(base, std::min(mobile, kHighestMobile));
    }

    PathLoss lossBetween(double base, double mobile) const {
        const double logF = std::log10(megahertz_);
        double loss = 69.55 + (26.16 * logF) - (13.82 * std::log10(base)) - mobileGain(mobile);
        if (terrain_ == Terrain::Suburban) loss = loss - (2 * squaredLog(megahertz_ / 28)) - 5.4;
        if (terrain_ == Terrain::Open) loss = loss - (4.78 * logF * logF) + (18.33 * logF) - 40.94;
        return {loss, 1000, (44.9 - (6.55 * std::log10(base))) / 10};
    }

    /// Hata's a(hm): the dB that the lower antenna gains over one at 1.5 m.
    double mobileGain(double height) const {
        const double logF = std::log10(megahertz_);
        if (terrain_ != Terrain::LargeCity)
            return (((1.1 * logF) - 0.7) * height) - ((1.56 * logF) - 0.8);
        // Hata gives one formula up to 200 MHz and one from 400 MHz; they change over halfway.
        return megahertz_ < 300 ? (8.29 * squaredLog(1.54 * height)) - 1.1
                                : (3.2 * squaredLog(11.75 * height)) - 4.97;
    }

    static double squaredLog(double value) { return std::log10(value) * std::log10(value); }

    const Terrain terrain_ =
        parameters().choice<Terrain>("terrain", {{"largeCity", Terrain::LargeCity},
                                                 {"city", Terrain::City},
                                                 {"suburban", Terrain::Suburban},
                                                 {"open", Terrain::Open}});
    const double megahertz_ = parameters().real("frequency", 150, 1500);
    const double baseHeight_ = parameters().real("baseHeight", 0.1, 1000);
    const double mobileHeight_ = parameters().real("mobileHeight", 0.1, 30);
    const PathLoss usual_ = lossBetween(baseHeight_, mobileHeight_);
    /// Friis: the loss is 0 dB at a wavelength over 4 pi, and grows with the square of the
    /// distance.
    const PathLoss freeSpace_{0, 299.792458 / megahertz_ / (4 * std::numbers::pi), 2};
    bool sawOtherBand_ = false;
    bool sawOtherHeights_ = false;
};

LORAICN_COMPONENT(HataPropagation);

}  // namespace loraicn
