// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <unordered_map>
#include <vector>

#include "core/kernel/Component.h"
#include "core/phy/ErrorModel.h"
#include "core/phy/LinkGains.h"
#include "core/phy/LinkShadowing.h"
#include "core/phy/Propagation.h"
#include "core/phy/Zones.h"

namespace loraicn {

struct Transmission {
    const Radio* sender;
    AirFramePtr frame;
    Window window;
    std::uint64_t shadowingKey;
    Modulation modulation;
    double power;  ///< In dBm, at the antenna's port.
    bool ended = false;
    std::vector<const Radio*> collidedAt = {};  ///< Known once it has ended.
};

/// What a radio without a frame filter adds to a Radio. It learns the fate of every frame.
class Monitor {
public:
    virtual ~Monitor() = default;

    /// Whether it listened on the channel throughout a window that ends now.
    virtual bool listenedIn(Window window) const = 0;
    virtual void onHeard(const Transmission& transmission, double power) = 0;
    virtual void onMissed(const Transmission& transmission, Loss cause) = 0;
};

/// The air. It decides a frame's fate when the frame ends, and only at the radios whose filter
/// passes it. Radios look only at the frames of their Zone, so a frame costs the same in a small
/// world and in a large one.
class Medium : public Component {
public:
    using Component::Component;

    /// Call this from connect().
    void enrol(Radio& radio);
    /// And one of these from configure().
    void attach(Radio& radio);
    /// Its chance losses come from `stream`, so that its mere listening changes nothing for others.
    void attach(Radio& radio, Monitor& monitor, Rng& stream);
    /// Some radio counts the frames that it hears for others.
    void noteOverhearer() { hasOverhearers_ = true; }
    /// From configure() on: the dB by which frames exceed the sensitivity on average, if the radios
    /// were so many metres apart and only the path loss counted.
    double margin(const Radio& sender, const Radio& receiver, double distance,
                  DataRate rate = {}) const;
    /// The metres at which that margin falls to zero.
    double range(const Radio& sender, const Radio& receiver, DataRate rate = {}) const;
    /// The margin of the link as it is now, with its shadowing or by the table.
    double linkMargin(const Radio& sender, const Radio& receiver, DataRate rate) const;
    bool hasLinkTable() const { return hasLinkTable_; }
    void begin(Transmission transmission, Time replyWindow);
    void end(const Radio& sender, bool whole);
    /// Whether `radio` could hear any frame, its own included, during a window that ends now.
    bool audible(const Radio& radio, Window window) const;
    /// The dBm that others' frames bring into the channel, on average over such a window.
    double meanPowerAt(const Radio& radio, Window window) const;

    /// The frames on the air, and those that have just ended, oldest first.
    const std::list<Transmission>& recent() const { return recent_; }

    void connect() override;
    void start() override;
    std::string label() const override;
    void describe(Fields& fields) const override;

private:
    /// The radios that take each other's frames. Networks far apart may have the same id.
    struct Network {
        std::uint16_t id = 0;
        const Component* owner = nullptr;
        std::vector<Radio*> radios = {};
        std::unordered_map<Address, Radio*> byAddress = {};
    };
    struct Unfiltered {
        Radio* radio;
        Monitor* monitor;
        Rng* stream;
    };
    /// What became of a frame at one radio.
    struct Outcome {
        std::optional<Loss> loss;
        double power = -Parameters::kInfinity;
        const Transmission* rival = nullptr;  ///< One that it collided with.
    };

    /// What the medium keeps of each radio, close together because every reception looks at it.
    struct Seat {
        const Network* network = nullptr;  ///< Null for an unfiltered one.
        bool standsStill = false;
    };

    class InterferersAt;

    // Set-up and powers, in Medium.cc.
    Network& networkOf(const Radio& radio);
    bool overlap(const Network& one, const Network& other) const;
    const LinkTable& linkTable() const;
    void checkBand() const;
    void widenZonesFor(const Transmission& transmission);
    double pathGain(const RadioPath& path) const;
    double linkGain(const RadioPath& path, Time time) const;
    double gainAt(const Radio& receiver, const Transmission& transmission) const {
        const Radio& sender = *transmission.sender;
        const auto workOut = [&] { return workOutGainAt(receiver, transmission); };
        const Seat& from = seats_[sender.number()];
        const Seat& to = seats_[receiver.number()];
        // The many links between networks are seldom used twice, and would push the others out.
        return knowsGains_ && from.standsStill && to.standsStill && from.network == to.network
                   ? gains_.between(sender.number(), receiver.number(), workOut)
                   : workOut();
    }
    double workOutGainAt(const Radio& receiver, const Transmission& transmission) const;
    double powerAt(const Radio& receiver, const Transmission& transmission) const;
    /// False if only the exact power can tell.
    bool surelyReaches(double level, const Radio& receiver, const Transmission& transmission) const;
    bool reaches(double level, const Radio& receiver, const Transmission& transmission) const {
        return surelyReaches(level, receiver, transmission) ||
               powerAt(receiver, transmission) >= level;
    }
    void forgetOldFrames(Time time);

    // The fate of a frame, in MediumDelivery.cc.
    void deliverByFilter(Transmission& ended);
    const Network* networkFor(std::uint16_t id, const Radio& sender);
    void deliverToAll(Transmission& ended, const Network& network);
    void deliverToGateways(Transmission& ended, const Network& network);
    bool passesFilter(const Transmission& ended, const Radio& radio) const;
    void countOverhearers(const Transmission& ended);
    void deliver(Transmission& transmission, Radio& receiver) {
        report(transmission, receiver, outcomeAt(transmission, receiver));
    }
    Outcome outcomeAt(const Transmission& transmission, const Radio& receiver);
    Outcome judge(const Transmission& transmission, const Radio& receiver, Rng& stream);
    void report(Transmission& transmission, Radio& receiver, const Outcome& outcome) const;
    void show(Transmission& transmission, const Unfiltered& receiver);
    bool caughtEarly(const Transmission& transmission, const Radio& receiver) const;
    Time spareTime(const Modulation& modulation) const;
    void findInterferers(const Transmission& wanted, const Zone& zone) {
        if (std::exchange(zoneOfInterferers_, &zone) != &zone) listInterferers(wanted, zone);
    }
    void listInterferers(const Transmission& wanted, const Zone& zone);
    const Transmission* lockedOnto(const Transmission& wanted, const Radio& receiver) const;
    bool findsNoDemodulator(const Transmission& wanted, const Radio& receiver);

    const double shadowing_ = parameters().real("shadowing", 0, 100);
    const int lockSymbols_ = parameters().integer("lockSymbols");
    const bool receiversLock_ = parameters().flag("receiverLock");
    const bool hasLinkTable_ = !parameters().string("links").empty();
    const LinkShadowing linkShadowing_{parameters(), rng().state()};
    mutable std::optional<LinkTable> linkTable_;  ///< Read when it is first needed.
    LogDistance defaultPropagation_;
    Thresholds defaultErrorModel_;
    Propagation* propagation_ = &defaultPropagation_;
    ErrorModel* errorModel_ = &defaultErrorModel_;
    bool knowsGains_ = false;  ///< The propagation is plain, and no table of links takes its place.
    /// A frame that reaches the sensitivity and meets no other is received, without a draw.
    bool hasSharpThreshold_ = false;
    mutable LinkGains gains_;
    Hertz lastChannel_ = kNoChannel;

    std::map<std::uint16_t, std::list<Network>> networks_;
    std::vector<Radio*> radios_;  ///< By their numbers.
    std::vector<Seat> seats_;     ///< Likewise.
    std::vector<Unfiltered> unfiltered_;
    bool hasOverhearers_ = false;
    std::list<Transmission> recent_;
    std::list<Transmission> spare_;          ///< Forgotten ones, whose memory the next frames take.
    Time memory_ = std::chrono::seconds{1};  ///< How long an ended frame can still matter.

    Zones zones_;
    /// The zones are wide enough for frames up to this power, and down to this modulation.
    double strongest_ = -Parameters::kInfinity;
    Modulation slowest_{.spreadingFactor = 7, .bandwidth = std::numeric_limits<Hertz>::max()};

    /// Of the frame that is being delivered, as the radios of one zone meet them.
    std::vector<const Transmission*> interferers_;
    const Zone* zoneOfInterferers_ = nullptr;
    int onAirAtItsStart_ = 0;      ///< Earlier frames on any channel.
    std::vector<Time> busyUntil_;  ///< For findsNoDemodulator(), which so need not allocate.
};

}  // namespace loraicn
