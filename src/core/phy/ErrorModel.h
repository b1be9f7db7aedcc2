// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/kernel/Parameters.h"
#include "core/phy/AirFrame.h"
#include "core/phy/Capture.h"
#include "core/phy/ListenPlan.h"
#include "core/phy/Modulation.h"

namespace loraicn {

/// One transmission as a receiver sees it.
struct ReceivedSignal {
    double power;  ///< In dBm.
    const Modulation& modulation;
    Window window;
};

/// A frame that has just ended at a radio which was tuned to it throughout.
struct IncomingFrame {
    ReceivedSignal signal;
    const AirFrame& content;
    double sensitivity;  ///< Of the receiver, in dBm.
};

/// The transmissions that overlap the frame in time and in frequency, with the power that falls
/// into its channel. Each is worked out when it is asked for, since a strong one often settles the
/// matter.
class Interferers {
public:
    virtual ~Interferers() = default;

    virtual std::size_t size() const = 0;
    virtual ReceivedSignal at(std::size_t index) const = 0;
};

/// Whether a frame survives the noise and the frames that overlap it.
class ErrorModel {
public:
    /// Results count the last three as lostTooWeak, lostCollision and lostLinkLoss.
    enum class Verdict : std::uint8_t { Received, TooWeak, Collided, LostByChance };

    virtual ~ErrorModel() = default;

    /// Called once during set-up, for a model that heeds the medium's parameters.
    virtual void readMedium(const Parameters& /*medium*/) {}
    /// Called once for each frame and receiver. `rng` is the medium's random stream.
    virtual Verdict judge(const IncomingFrame& frame, const Interferers& interferers, Rng& rng) = 0;
    /// The dB below a receiver's sensitivity from which a transmission has no bearing on a verdict.
    /// The medium leaves out those that are weaker even at their strongest.
    virtual double depth() const { return Parameters::kInfinity; }
};

/// A frame must reach the sensitivity, exceed each interferer or their sum by the margin of
/// `captureMatrix`, and escape `frameLoss`. A medium uses this model if none is chosen.
class Thresholds : public ErrorModel {
public:
    void readMedium(const Parameters& medium) override;
    Verdict judge(const IncomingFrame& frame, const Interferers& interferers, Rng& rng) override;
    double depth() const override;
    bool losesByChance() const { return frameLoss_ > 0; }

protected:
    virtual bool survivesNoise(const IncomingFrame& frame, Rng& /*rng*/) {
        return frame.signal.power >= frame.sensitivity;
    }

private:
    bool survivesEach(const ReceivedSignal& wanted, const Interferers& interferers) const;
    bool survivesSum(const ReceivedSignal& wanted, const Interferers& interferers);

    /// An interferer with its power in mW.
    struct Rival {
        int spreadingFactor;
        Interval time;
        double power;
    };

    CaptureMatrix capture_{};
    bool sums_ = false;
    std::vector<Rival> rivals_;
    double frameLoss_ = 0;
};

}  // namespace loraicn
