// SPDX-License-Identifier: MIT
#pragma once

#include "core/kernel/Parameters.h"
#include "core/phy/Modulation.h"
#include "core/phy/PathLoss.h"

namespace loraicn {

class Radio;

/// The way from one radio to another.
struct RadioPath {
    const Radio& sender;
    const Radio& receiver;
    /// In metres. When the medium works out a range, it tries other distances than the true one.
    double distance;
    Hertz channel;  ///< Of the frame, or kAnyChannel when the question is about no one frame.
};

/// How much of a frame's power is lost on its way.
///
/// The medium asks about one frame and receiver several times, for CAD, for reception and for
/// interference, so the same question must always get the same answer.
class Propagation {
public:
    virtual ~Propagation() = default;

    /// Called once during set-up, for a model that heeds the medium's parameters.
    virtual void readMedium(const Parameters& /*medium*/) {}

    /// In dB, and infinite if nothing gets through. Ranges and their warnings follow from this.
    virtual double meanLoss(const RadioPath& path) = 0;

    /// The dB by which one frame arrives above the mean. `shadowing` is the medium's parameter, and
    /// `rng` starts in the same state whenever this frame and receiver are asked about.
    virtual double fading(const RadioPath& /*path*/, double shadowing, Rng& rng) {
        return shadowing == 0 ? 0 : rng.normal(0, shadowing);
    }

    /// The metres beyond which the mean loss is above `loss` on every path, where no antenna is
    /// higher than `tallest`. The medium lets radios ignore each other that far apart, so a model
    /// that overrides this must not fade by more than four times `shadowing`.
    virtual double horizon(double /*loss*/, std::optional<double> /*tallest*/) const {
        return Parameters::kInfinity;
    }

    /// False for a model that is known to ignore Radio::antennaHeight().
    virtual bool heedsHeights() const { return true; }

    /// True promises that the mean loss depends only on the two radios and their distance, is the
    /// same both ways, and that fading() is not overridden. The medium then remembers the loss of
    /// each link, and leaves out a draw whose outcome cannot matter.
    virtual bool isPlain() const { return false; }

    /// A frame begins on another channel than the one before it.
    virtual void noteChannel(Hertz /*channel*/) {}
};

/// Log-distance loss from the medium's parameters. A medium uses it if no model is chosen.
class LogDistance : public Propagation {
public:
    void readMedium(const Parameters& medium) override;
    double meanLoss(const RadioPath& path) override { return loss_.at(path.distance); }
    double horizon(double loss, std::optional<double> /*tallest*/) const override {
        return loss_.distanceAt(loss);
    }
    bool heedsHeights() const override { return false; }
    /// False for a user's subclass, which may have changed the loss or the fading.
    bool isPlain() const override;

private:
    PathLoss loss_{};
};

}  // namespace loraicn
