// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <vector>

#include "core/items/ItemHandler.h"
#include "core/kernel/Timer.h"
#include "core/phy/DutyCycle.h"
#include "core/phy/RadioActivity.h"
#include "core/phy/RadioMessages.h"
#include "core/phy/Region.h"
#include "core/phy/StationTable.h"

namespace loraicn {

/// The side of a radio that faces the MAC: requests, states and statistics.
/// A subclass supplies the air.
class Transceiver : public ItemCarrier {
public:
    explicit Transceiver(Host& host) : Transceiver(host, readModulation(Parameters(host))) {}
    Transceiver(Host& host, const Modulation& modulation);

    const Modulation& modulation() const { return modulation_; }
    Time airtime(std::size_t bytes, DataRate rate = {}) const {
        // A station has few sizes of frames, and asks for each again and again.
        const Timed& timed = timed_[bytes % timed_.size()];
        return bytes == timed.bytes && rate == timed.rate ? timed.airtime : timeAnew(bytes, rate);
    }
    /// In dBm, at the antenna's port.
    double transmitPower() const { return transmitPower_; }
    /// In dBi.
    virtual double antennaGain() const { return 0; }
    /// In dBm.
    virtual double sensitivityAt(const Modulation& modulation) const {
        return modulation.sensitivity();
    }
    /// From configure() on: where it is now, if the model knows.
    virtual std::optional<Position> location() const { return {}; }
    /// From connect() on: its station's row in the placement's table, or null.
    virtual const StationRow* row() const { return nullptr; }
    /// The parameter that holds that table.
    virtual std::string tableParameter() const { return {}; }
    /// False for a radio that stays with its own modulation and power.
    virtual bool canChangeRate() const { return false; }
    /// Whether it stands for a real radio or a program, whose clock is not the model's.
    virtual bool isOutside() const { return false; }
    /// The time that it has sent so far, by the power in dBm.
    std::map<double, Time> timeSent() const;
    std::int64_t framesReceived() const { return framesReceived_; }
    /// Of those, and of the frames that it has sent, the ones that are no acknowledgements.
    std::int64_t addressedFramesReceived() const { return addressedReceived_; }
    std::int64_t addressedFramesSent() const { return addressedSent_; }
    /// From configure() on: it also counts the frames that its filter does not pass, with chance
    /// losses from `stream`. False if it cannot.
    virtual bool overhear(Rng& /*stream*/) { return false; }
    virtual std::int64_t framesOverheard() const { return 0; }
    const RadioActivity& activity() const { return activity_; }
    Time timeIn(RadioState state) { return activity_.timeIn(state, now()); }
    RadioState state() const { return onAir_ ? RadioState::Transmit : activity_.at(now()).state; }
    FilterKey filter() const { return filter_; }

    /// Passes only frames for this address, broadcasts in its network, and awaited replies.
    /// Call it from connect().
    void setFilter(FilterKey filter, const Component* network = nullptr) {
        filter_ = filter;
        network_ = network;
    }

    /// What tells this radio's network from another one that has the same id.
    const Component* network() const { return network_; }

    /// From configure() on: the dB by which this radio's frames exceed the sensitivity of
    /// `receiver` on average, if that is known.
    virtual std::optional<double> marginAt(const Transceiver& /*receiver*/,
                                           DataRate /*rate*/) const {
        return {};
    }

    /// Likewise, the metres that its frames reach, if the receiver's distance is beyond them.
    virtual std::optional<double> rangeShortOf(const Transceiver& /*receiver*/,
                                               DataRate /*rate*/) const {
        return {};
    }
    /// Shows an observer every frame that this radio sends.
    using Tap = std::function<void(const Transceiver&, const AirFrame&, Window)>;
    void setTap(Tap tap) { tap_ = std::move(tap); }

    /// How far the model runs ahead of a real radio.
    virtual Time lead() const { return {}; }
    int demodulators() const { return demodulators_; }
    /// A radio without sub-bands is not regulated, and may use any channel.
    bool isRegulated() const { return !budget_.meters().empty(); }
    bool hasSubBandFor(Hertz channel) const { return budget_.bandAt(channel) != nullptr; }
    /// The share of an hour for which it may send there.
    double dutyCycleLimitAt(Hertz channel) const {
        const SubBand* band = budget_.bandAt(channel);
        return band == nullptr ? 1 : std::min(1.0, band->limit);
    }
    bool inOneSubBand(Hertz channel, Hertz other) const {
        return budget_.chargesBoth(channel, other);
    }
    /// If an edge of the channel lies outside the sub-band of its centre, a real radio refuses the
    /// `parameter` that set it, and a simulated one warns.
    void checkEdges(Hertz channel, const std::string& parameter) const;
    const Region& region() const { return region_; }
    /// The longest frame that the region allows.
    Time dwellTime(DataRate rate) const {
        return dwellTime_ == kNever || modulation_.at(rate).bandwidth >= 500'000 ? kNever
                                                                                 : dwellTime_;
    }
    /// Throws ParameterError, which also blames `culprits`, for a frame that is longer.
    void requireWithinDwellTime(std::size_t bytes, DataRate rate,
                                std::vector<std::string> culprits) const;
    /// Refuses more power than a named region allows on the channel, or else warns of it.
    void checkPower(Hertz channel) const;
    /// When a frame may start within the duty cycle, leaving `reserve` of the hour unused.
    virtual Time clearFrom(Hertz channel, Time length, Time reserve) const;
    /// Its airtime counts as a gateway's.
    void noteGateway() { atGateway_ = true; }
    bool isAtGateway() const { return atGateway_; }

    /// Its MAC does not read the power of a Reception, so that may be NaN unless it is traced.
    void ignorePower() { ignoresPower_ = !isOutside(); }
    bool ignoresPower() const { return ignoresPower_; }

    /// Its MAC keeps the duty cycle, so a run shorter than an hour is not scaled up to one.
    void noteEnforcement() { enforced_ = true; }

    /// A frame that passes the filter has ended, and arrived whole.
    void frameArrived(AirFramePtr frame, double power, Time age = {}, DataRate rate = {});
    /// A frame that passes the filter has ended, and did not.
    void frameMissed(const AirFrame& frame, Loss cause, DataRate rate = {});

    /// A frame of its own has ended that no radio could take.
    void frameWasted(const AirFrame& frame, Loss cause) const { drop(frame, cause); }

    void receive(Port port, MessagePtr message) override;
    void setPower(bool on) override;
    void finish() override;
    void visitHeldItems(const ItemVisitor& visit) const override;
    std::string label() const override;
    void describe(Fields& fields) const override;

protected:
    static Modulation readModulation(const Parameters& parameters);

    virtual void beginTransmission(const TransmitRequest& request, Interval time) = 0;
    virtual void endTransmission() = 0;
    /// A request has changed what activity() says.
    virtual void onActivityChanged() {}
    /// Whether a frame was on the air at some point of a window that ends now.
    virtual bool sensesActivity(Window window) = 0;
    virtual void beginCad(Window window) { cadEnd_.setAt(window.time.end); }
    virtual std::size_t sizeOnAir(const AirFrame& frame) { return frame.finalSize(); }
    /// Whether the power went off during the frame on the air, so that nobody can receive it.
    bool isCutShort() const { return cutShort_; }

    /// The place and the name of its station, for the table by node.
    void recordStation();

    /// For what a table gives in the place of the parameters. Call it from connect().
    void setOwn(std::optional<int> spreadingFactor, std::optional<double> power);
    /// The start of a message about its power, if a table gives that.
    virtual std::string originOfPower() const { return {}; }
    /// The parameters from which its power and its antenna's gain come.
    virtual std::vector<std::string> culpritsOfPower() const { return {path() + ".transmitPower"}; }

    void reportCad(bool busy) { send<CadResult>(mac_, busy); }

private:
    void transmit(const TransmitRequest& request);
    void onTransmitted();
    /// With the items that depend on `receiver` getting the frame.
    TraceEvent frameEvent(TraceEvent::Kind kind, const AirFrame& frame, Address receiver,
                          DataRate rate) const;
    std::array<Time, 3> idleTimes();
    /// Kept apart, so that airtime() is small enough to be inlined.
    [[gnu::noinline]] Time timeAnew(std::size_t bytes, DataRate rate) const;

    struct Timed {
        std::size_t bytes = SIZE_MAX;
        DataRate rate;
        Time airtime{};
    };

    Modulation modulation_;
    mutable std::array<Timed, 8> timed_;
    double transmitPower_;
    const Region& region_ =
        *parameters().parsed("region", [](const std::string& name) { return &regionNamed(name); });
    const Time dwellTime_ = parameters().period("dwellTime");
    const int demodulators_ = parameters().integer("demodulators", 1, 64);
    const Time measuredFrom_ = host().warmupPeriod();
    bool ignoresPower_ = false;
    bool enforced_ = false;
    bool atGateway_ = false;
    bool cutShort_ = false;
    bool on_ = true;
    const Port mac_ = port("upperLayer");
    const Signal airtimeSignal_ = signal("airtime");
    const Signal receivedSignal_ = signal("frameReceived");
    const Signal collidedSignal_ = signal("frameCollided");
    const Signal tooWeakSignal_ = signal("frameTooWeak");

    FilterKey filter_;
    const Component* network_ = nullptr;
    Tap tap_;
    RadioActivity activity_;
    AirtimeBudget budget_;
    AirFramePtr onAir_;
    Time sentAtOwnPower_{};  ///< These two hold all of a frame that is still on the air.
    std::map<double, Time> sentAtOtherPowers_;
    std::optional<double> powerOnAir_;
    std::int64_t framesReceived_ = 0;
    std::int64_t addressedReceived_ = 0;
    std::int64_t addressedSent_ = 0;
    Time airtimeSum_{};                   ///< After the warm-up period.
    std::array<Time, 3> idleAtWarmUp_{};  ///< Asleep, listening and in CAD.
    std::optional<Timer> warmUp_;
    Window cad_;
    Timer transmitEnd_{host(), "end of frame", [this] { onTransmitted(); }};
    Timer cadEnd_{host(), "end of CAD", [this] { reportCad(sensesActivity(cad_)); }};
};

}  // namespace loraicn
