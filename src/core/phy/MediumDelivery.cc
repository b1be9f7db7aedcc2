// SPDX-License-Identifier: MIT
// The part of Medium that decides what becomes of a frame at each radio.
#include <algorithm>

#include "core/kernel/PolicyModule.h"
#include "core/phy/Medium.h"

namespace loraicn {
namespace {

/// The share of the narrower one's bandwidth that a channel and a transmission have in common.
double sharedBand(Hertz channel, Hertz bandwidth, const Transmission& other) {
    const auto [narrow, wide] = std::minmax(bandwidth, other.modulation.bandwidth);
    const Hertz apart = std::abs(channel - other.window.channel);
    const Hertz shared = ((narrow + wide) / 2) - apart;
    return std::clamp(static_cast<double>(shared) / static_cast<double>(narrow), 0.0, 1.0);
}

double sharedBand(const Transmission& one, const Transmission& other) {
    return sharedBand(one.window.channel, one.modulation.bandwidth, other);
}

/// As sharedBand() > 0, without a division.
bool shareABand(const Transmission& one, const Transmission& other) {
    return std::abs(one.window.channel - other.window.channel) <
           (one.modulation.bandwidth + other.modulation.bandwidth) / 2;
}

/// A LoRa receiver follows a carrier that is up to a quarter of the bandwidth off.
bool looksAlike(const Transmission& frame, Hertz channel, const Modulation& tuned) {
    return 4 * std::abs(frame.window.channel - channel) <= tuned.bandwidth &&
           tuned.matches(frame.modulation);
}

Time endOfPreamble(const Transmission& frame) {
    return frame.window.time.start + frame.modulation.preambleTime();
}

}  // namespace

class Medium::InterferersAt : public Interferers {
public:
    InterferersAt(const Medium& medium, const Transmission& wanted, const Radio& receiver)
        : medium_(medium), wanted_(wanted), receiver_(receiver) {}

    std::size_t size() const override { return medium_.interferers_.size(); }
    ReceivedSignal at(std::size_t index) const override {
        const Transmission& other = *medium_.interferers_.at(index);
        double power = medium_.powerAt(receiver_, other);
        if (other.window.channel != wanted_.window.channel)
            power += 10 * std::log10(sharedBand(wanted_, other));
        return {power, other.modulation, other.window};
    }

private:
    const Medium& medium_;
    const Transmission& wanted_;
    const Radio& receiver_;
};

void Medium::end(const Radio& sender, bool whole) {
    const std::vector<Transmission*>& recent = zones_.of(sender).recent;
    Transmission& ended =
        **std::find_if(recent.rbegin(), recent.rend(),
                       [&](const Transmission* each) { return each->sender == &sender; });
    ended.ended = true;
    if (!whole) {
        sender.frameWasted(*ended.frame, Loss::LinkDown);
        return;
    }
    zoneOfInterferers_ = nullptr;
    deliverByFilter(ended);
    for (const Unfiltered& receiver : unfiltered_)
        if (receiver.radio != &sender) show(ended, receiver);
    if (hasOverhearers_) countOverhearers(ended);
}

bool Medium::passesFilter(const Transmission& ended, const Radio& radio) const {
    const FilterKey recipient = ended.frame->recipient();
    if (recipient.address == kNoAddress)
        return std::ranges::any_of(zones_.of(*ended.sender).waiters, [&](const Zone::Waiter& each) {
            return each.radio == &radio &&
                   each.window.catches(ended.window.channel, ended.window.time);
        });
    return recipient.network == radio.filter().network && !recipient.anyGateway &&
           (recipient.address == kBroadcast || recipient.address == radio.filter().address);
}

// These frames only wake a driver, so nothing is reported of them.
void Medium::countOverhearers(const Transmission& ended) {
    for (Radio* radio : zones_.of(*ended.sender).radios) {
        if (radio->overhearing_ == nullptr || radio == ended.sender || passesFilter(ended, *radio))
            continue;
        if (radio->activity().caught(ended.window.channel, ended.window.time,
                                     FrameRate::of(ended.modulation, radio->modulation())) &&
            !judge(ended, *radio, *radio->overhearing_).loss)
            ++radio->overheard_;
    }
}

void Medium::deliverByFilter(Transmission& ended) {
    const Radio& sender = *ended.sender;
    const FilterKey recipient = ended.frame->recipient();
    if (recipient.address == kNoAddress) {
        for (const Zone::Waiter& waiter : zones_.of(sender).waiters)
            if (waiter.window.catches(ended.window.channel, ended.window.time))
                deliver(ended, *waiter.radio);
        return;
    }
    const Network* addressed = networkFor(recipient.network, sender);
    if (addressed == nullptr) return;
    const Network& network = *addressed;
    if (recipient.address == kBroadcast) return deliverToAll(ended, network);
    if (recipient.anyGateway) return deliverToGateways(ended, network);
    if (const auto found = network.byAddress.find(recipient.address);
        found != network.byAddress.end())
        deliver(ended, *found->second);
    else
        sender.frameWasted(*ended.frame, Loss::NotListening);
}

// Of several networks with that id, the sender means its own.
const Medium::Network* Medium::networkFor(std::uint16_t id, const Radio& sender) {
    const bool isOwn = id == sender.filter().network;
    if (const Network* own = seats_[sender.number()].network;
        isOwn && own != nullptr && own->id == id)
        return own;
    const auto found = networks_.find(id);
    if (found == networks_.end()) return nullptr;
    return isOwn ? &networkOf(sender) : &found->second.front();
}

// Radios beyond the zone hear of a broadcast only if an item's loss may have to be booked there.
void Medium::deliverToAll(Transmission& ended, const Network& network) {
    const std::vector<Radio*>& near = zones_.of(*ended.sender).radios;
    bool staysNear = near.size() < network.radios.size();
    if (staysNear)
        ended.frame->visitItems(kBroadcast,
                                [&](const Item& item) { staysNear &= !item.tracked(); });
    for (Radio* radio : staysNear ? near : network.radios)
        if (radio != ended.sender && seats_[radio->number()].network == &network)
            deliver(ended, *radio);
}

// The frame is lost only if no gateway has it, and then where it came closest to arriving.
void Medium::deliverToGateways(Transmission& ended, const Network& network) {
    Radio* closest = nullptr;
    Outcome best;
    bool hasArrived = false;
    for (Radio* gateway : zones_.of(*ended.sender).gateways) {
        if (seats_[gateway->number()].network != &network) continue;
        Outcome outcome = outcomeAt(ended, *gateway);
        if (!outcome.loss) {
            hasArrived = true;
            report(ended, *gateway, outcome);
            continue;
        }
        if (outcome.loss == Loss::NotListening) outcome.power = powerAt(*gateway, ended);
        if (closest == nullptr || outcome.power > best.power) {
            closest = gateway;
            best = outcome;
        }
    }
    if (hasArrived) return;
    if (closest != nullptr)
        report(ended, *closest, best);
    else
        ended.sender->frameWasted(*ended.frame, Loss::TooWeak);
}

Medium::Outcome Medium::outcomeAt(const Transmission& transmission, const Radio& receiver) {
    const Window& window = transmission.window;
    if (!(receiver.activity().caught(
              window.channel, window.time,
              FrameRate::of(transmission.modulation, receiver.modulation())) ||
          caughtEarly(transmission, receiver)))
        return {Loss::NotListening};
    findInterferers(transmission, zones_.of(receiver));
    if (onAirAtItsStart_ >= receiver.demodulators() && findsNoDemodulator(transmission, receiver))
        return {Loss::NotListening};
    if (interferers_.empty() && hasSharpThreshold_ && receiver.ignoresPower() &&
        surelyReaches(receiver.sensitivityAt(transmission.modulation), receiver, transmission) &&
        !host().logging())
        return {{}, std::numeric_limits<double>::quiet_NaN()};
    return judge(transmission, receiver, rng());
}

Medium::Outcome Medium::judge(const Transmission& transmission, const Radio& receiver,
                              Rng& stream) {
    findInterferers(transmission, zones_.of(receiver));
    const double power = powerAt(receiver, transmission);
    const IncomingFrame frame{{power, transmission.modulation, transmission.window},
                              *transmission.frame,
                              receiver.sensitivityAt(transmission.modulation)};
    switch (errorModel_->judge(frame, InterferersAt(*this, transmission, receiver), stream)) {
        case ErrorModel::Verdict::Received:
            break;
        case ErrorModel::Verdict::TooWeak:
            return {Loss::TooWeak, power};
        case ErrorModel::Verdict::Collided:
            return {Loss::Collision, power, interferers_.empty() ? nullptr : interferers_.front()};
        case ErrorModel::Verdict::LostByChance:
            return {Loss::LinkLoss, power};
        default:
            throw badAnswer(*errorModel_, "gives a verdict that does not exist");
    }
    if (receiversLock_ && !interferers_.empty())
        if (const Transmission* holder = lockedOnto(transmission, receiver))
            return {Loss::Collision, power, holder};
    if (hasLinkTable_) {
        const auto* link =
            linkTable().find(*transmission.sender, receiver, transmission.window.time.start);
        if (link != nullptr && link->frameErrorRate > 0 && stream.unit() < link->frameErrorRate)
            return {Loss::LinkLoss, power};
    }
    return {{}, power};
}

void Medium::report(Transmission& transmission, Radio& receiver, const Outcome& outcome) const {
    const DataRate rate = receiver.modulation().rateOf(transmission.modulation);
    if (!outcome.loss) return receiver.frameArrived(transmission.frame, outcome.power, {}, rate);
    receiver.frameMissed(*transmission.frame, *outcome.loss, rate);
    if (outcome.loss == Loss::Collision) transmission.collidedAt.push_back(&receiver);
    if (outcome.rival != nullptr) receiver.noteOverlap(transmission, *outcome.rival);
    if (outcome.loss != Loss::NotListening) return;
    for (const Transmission* own : zones_.of(receiver).recent)
        if (own->sender == &receiver && own->window.time.overlaps(transmission.window.time))
            receiver.noteOverlap(transmission, *own);
}

// A simulated receiver opens at the very start of a slot, where a real one allows for the error
// of the sender's clock.
bool Medium::caughtEarly(const Transmission& transmission, const Radio& receiver) const {
    const Time margin = transmission.sender->earlyMargin();
    if (margin == Time{0}) return false;
    const Interval time = transmission.window.time;
    return receiver.activity().caught(
               transmission.window.channel, {std::min(time.start + margin, time.end), time.end},
               FrameRate::of(transmission.modulation, receiver.modulation())) &&
           std::ranges::none_of(zones_.of(receiver).recent, [&](const Transmission* other) {
               return other->sender == &receiver && other->window.time.overlaps(time);
           });
}

void Medium::show(Transmission& transmission, const Unfiltered& receiver) {
    const Radio& radio = *receiver.radio;
    Window needed = transmission.window;
    needed.time.start += spareTime(transmission.modulation);
    const bool isTuned = FrameRate::of(transmission.modulation, radio.modulation()).isHeardAt({}) &&
                         receiver.monitor->listenedIn(needed);
    const Outcome outcome =
        isTuned ? judge(transmission, radio, *receiver.stream) : Outcome{Loss::NotListening};
    if (outcome.loss == Loss::Collision) transmission.collidedAt.push_back(&radio);
    if (outcome.loss)
        receiver.monitor->onMissed(transmission, *outcome.loss);
    else
        receiver.monitor->onHeard(transmission, outcome.power);
}

// The start of the preamble, which a receiver can do without.
Time Medium::spareTime(const Modulation& modulation) const {
    return std::max(0, modulation.preambleSymbols - lockSymbols_) * modulation.symbolTime();
}

// The frames that overlap more of the wanted one than the start of its preamble.
void Medium::listInterferers(const Transmission& wanted, const Zone& zone) {
    interferers_.clear();
    onAirAtItsStart_ = 0;
    const Interval time = wanted.window.time;
    bool isEarlier = true;
    for (const Transmission* other : zone.recent) {
        isEarlier = isEarlier && other != &wanted;
        if (other == &wanted || other->window.time.end <= time.start) continue;
        onAirAtItsStart_ += isEarlier ? 1 : 0;
        if (other->window.time.overlaps(time) && shareABand(wanted, *other) &&
            other->window.time.end > time.start + spareTime(wanted.modulation))
            interferers_.push_back(other);
    }
}

// The frame that had the demodulator when the wanted one began, if any. Until the end of a preamble
// a stronger frame can still take it over.
const Transmission* Medium::lockedOnto(const Transmission& wanted, const Radio& receiver) const {
    const FrameRate rate = FrameRate::of(wanted.modulation, receiver.modulation());
    const Transmission* holder = nullptr;
    double heldAt = 0;
    for (const Transmission* frame : zones_.of(receiver).recent) {
        if (frame->sender == &receiver ||
            frame->modulation.inverted != wanted.modulation.inverted ||
            !looksAlike(*frame, wanted.window.channel, wanted.modulation))
            continue;
        const Time start = frame->window.time.start;
        if (holder != nullptr && holder->window.time.end <= start + spareTime(frame->modulation))
            holder = nullptr;
        const bool isLocked = holder != nullptr && endOfPreamble(*holder) <= start;
        if (frame == &wanted) return isLocked ? holder : nullptr;
        if (isLocked || !receiver.activity().caught(wanted.window.channel,
                                                    {start, endOfPreamble(*frame)}, rate))
            continue;
        const double power = powerAt(receiver, *frame);
        if (power >= receiver.sensitivityAt(frame->modulation) &&
            (holder == nullptr || power > heldAt)) {
            holder = frame;
            heldAt = power;
        }
    }
    return nullptr;
}

// A concentrator gives its demodulators to audible frames in the order of their starts.
bool Medium::findsNoDemodulator(const Transmission& wanted, const Radio& receiver) {
    if (receiver.activity().at(now()).channel != kAnyChannel) return false;
    busyUntil_.clear();
    for (const Transmission* other : zones_.of(receiver).recent) {
        std::erase_if(busyUntil_, [&](Time end) { return end <= other->window.time.start; });
        const bool allBusy = std::ssize(busyUntil_) == receiver.demodulators();
        if (other == &wanted) return allBusy;
        if (!allBusy && other->sender != &receiver && !other->modulation.inverted &&
            reaches(receiver.sensitivityAt(other->modulation), receiver, *other))
            busyUntil_.push_back(other->window.time.end);
    }
    return false;
}

bool Medium::audible(const Radio& radio, Window window) const {
    if (recent_.empty()) return false;
    const Modulation tuned = radio.modulation().at(window.rate);
    return std::ranges::any_of(zones_.of(radio).recent, [&](const Transmission* other) {
        return other->window.time.overlaps(window.time) &&
               looksAlike(*other, window.channel, tuned) &&
               reaches(radio.sensitivityAt(tuned) + radio.cadMargin(), radio, *other);
    });
}

double Medium::meanPowerAt(const Radio& radio, Window window) const {
    if (recent_.empty()) return -Parameters::kInfinity;
    double energy = 0;
    for (const Transmission* other : zones_.of(radio).recent) {
        const Time shared = std::min(other->window.time.end, window.time.end) -
                            std::max(other->window.time.start, window.time.start);
        if (shared > Time{0} && other->sender != &radio)
            energy += toSeconds(shared) * std::pow(10.0, powerAt(radio, *other) / 10) *
                      sharedBand(window.channel, radio.modulation().bandwidth, *other);
    }
    return 10 * std::log10(energy / toSeconds(window.time.length()));
}

}  // namespace loraicn
