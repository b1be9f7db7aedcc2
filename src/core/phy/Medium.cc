// SPDX-License-Identifier: MIT
#include "core/phy/Medium.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "core/kernel/PolicyModule.h"
#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(Medium);

namespace {

[[noreturn]] void refuse(const Propagation& model, const char* quantity, const RadioPath& path) {
    throw badAnswer(model,
                    text("gives a ", quantity, " from ", path.sender.path(), " to ",
                         path.receiver.path(), " that is not a number, or an infinite gain"));
}

RadioPath pathOf(const Transmission& transmission, const Radio& receiver) {
    const Radio& sender = *transmission.sender;
    return {sender, receiver, sender.position().distanceTo(receiver.position()),
            transmission.window.channel};
}

// The fading is drawn from a stream that the two keys fix. So CAD, reception and interference all
// see the same value, and nothing is drawn for a radio that never asks.
Rng streamOf(const Transmission& transmission, const Radio& receiver) {
    return Rng(transmission.shadowingKey ^ receiver.shadowingKey());
}

void addWaiter(Zone& zone, const Zone::Waiter& waiter) {
    const auto numberOf = [](const Zone::Waiter& each) { return each.radio->number(); };
    zone.waiters.insert(std::ranges::upper_bound(zone.waiters, numberOf(waiter), {}, numberOf),
                        waiter);
}

}  // namespace

void Medium::connect() {
    if (auto* chosen = optionalPolicy<Propagation>("propagationModule")) propagation_ = chosen;
    if (auto* chosen = optionalPolicy<ErrorModel>("errorModelModule")) errorModel_ = chosen;
    propagation_->readMedium(parameters());
    errorModel_->readMedium(parameters());
    knowsGains_ = !hasLinkTable_ && propagation_->isPlain();
    hasSharpThreshold_ = errorModel_ == &defaultErrorModel_ && !defaultErrorModel_.losesByChance();
}

Medium::Network& Medium::networkOf(const Radio& radio) {
    std::list<Network>& alike = networks_[radio.filter().network];
    for (Network& network : alike) {
        if (network.owner == nullptr) network.owner = radio.network();
        if (radio.network() == nullptr || radio.network() == network.owner) return network;
    }
    return alike.emplace_back(Network{radio.filter().network, radio.network()});
}

void Medium::enrol(Radio& radio) {
    radio.number_ = radios_.size();
    radios_.push_back(&radio);
    seats_.push_back({.standsStill = !radio.moves() && !radio.isOutside()});
}

void Medium::attach(Radio& radio) {
    Network& network = networkOf(radio);
    network.radios.push_back(&radio);
    network.byAddress[radio.filter().address] = &radio;
    seats_[radio.number()].network = &network;
}

void Medium::attach(Radio& radio, Monitor& monitor, Rng& stream) {
    unfiltered_.push_back({&radio, &monitor, &stream});
}

// A path loss that was measured in one band is far off in the other.
void Medium::checkBand() const {
    const auto isOqpsk = [](const Radio* radio) { return radio->modulation().isOqpsk; };
    const bool isFor2400 = parameters().choice<bool>(
        "captureMatrix", {{"flora", false}, {"goursaud", false}, {"none", false}, {"oqpsk", true}});
    if (isFor2400 && !std::ranges::all_of(radios_, isOqpsk))
        host().warnAbout({"captureMatrix"},
                         "this medium is set for IEEE 802.15.4 at 2.4 GHz, but has LoRa radios; "
                         "choose a BorMedium or another of LoRa's");
    if (std::ranges::none_of(radios_, isOqpsk)) return;
    if (!isFor2400 && parameters().string("captureMatrix") != "none")
        host().warnAbout(
            {"captureMatrix"},
            R"(this medium is set for LoRa, but has radios at 2.4 GHz; set *.medium.typename = "IndoorMedium")");
    if (!hasLinkTable_ && propagation_->heedsHeights())
        host().warn(
            "Okumura-Hata holds up to 1500 MHz, so its loss is too low for radios at 2.4 GHz");
}

void Medium::start() {
    if (knowsGains_) gains_ = LinkGains(radios_.size());
    checkBand();
    if (hasLinkTable_) {
        zones_ = Zones(radios_, linkTable());
        if (linkShadowing_.deviation() > 0)
            host().warnAbout({"links"},
                             "the table of links holds the whole loss, so linkShadowing does "
                             "nothing; set it to 0dB");
    }
    const auto hasHeight = [](const Radio* radio) { return radio->antennaHeight().has_value(); };
    if ((hasLinkTable_ || !propagation_->heedsHeights()) && std::ranges::any_of(radios_, hasHeight))
        host().warn(
            "this path loss does not depend on the height of antennas; HataPropagation does");
    for (const auto& [id, alike] : networks_)
        for (auto one = alike.begin(); one != alike.end(); ++one)
            if (std::any_of(alike.begin(), one,
                            [&](const Network& other) { return overlap(*one, other); }))
                host().warn(text("networks in range of each other have the same panId, ", id,
                                 "; their frames collide, but it is not modelled that they take "
                                 "each other's for their own"));
}

// Another component may be the first to ask, so an error names the medium in full.
const LinkTable& Medium::linkTable() const {
    try {
        return linkTable_
                   ? *linkTable_
                   : linkTable_.emplace(parameters().string("links"), radios_, host().resolution());
    } catch (const DecodeError& error) {
        throw ParameterError({path() + ".links"}, text("links: ", error.what()));
    }
}

// Each network is taken as a disc around its first radio.
bool Medium::overlap(const Network& one, const Network& other) const {
    const Radio& first = *one.radios.front();
    const Radio& second = *other.radios.front();
    double gap = first.position().distanceTo(second.position());
    for (const Network* network : {&one, &other}) {
        double radius = 0;
        for (const Radio* radio : network->radios)
            radius =
                std::max(radius, radio->position().distanceTo(network->radios.front()->position()));
        gap -= radius;
    }
    return gap <= 0 || margin(first, second, gap) >= 0;
}

double Medium::margin(const Radio& sender, const Radio& receiver, double distance,
                      DataRate rate) const {
    return sender.transmitPower() + pathGain({sender, receiver, distance, kAnyChannel}) -
           receiver.sensitivityAt(sender.modulation().at(rate));
}

// The loss grows with the distance, so a bisection finds the range under any model.
double Medium::range(const Radio& sender, const Radio& receiver, DataRate rate) const {
    double near = 0;
    double far = 1;
    // A user's model need not hold far beyond the range, so the search does not begin there.
    while (far < 1e9 && margin(sender, receiver, far, rate) >= 0) far *= 2;
    while (far - near > 1e-6) {
        const double middle = (near + far) / 2;
        (margin(sender, receiver, middle, rate) >= 0 ? near : far) = middle;
    }
    return near;
}

double Medium::linkMargin(const Radio& sender, const Radio& receiver, DataRate rate) const {
    const RadioPath path{sender, receiver, sender.position().distanceTo(receiver.position()),
                         kAnyChannel};
    return sender.transmitPower() + linkGain(path, now()) -
           receiver.sensitivityAt(sender.modulation().at(rate));
}

double Medium::pathGain(const RadioPath& path) const {
    const double gain =
        path.sender.antennaGain() + path.receiver.antennaGain() - propagation_->meanLoss(path);
    if (!(gain < Parameters::kInfinity)) refuse(*propagation_, "mean loss", path);
    return gain;
}

double Medium::linkGain(const RadioPath& path, Time time) const {
    if (!hasLinkTable_) return pathGain(path) + linkShadowing_.between(path.sender, path.receiver);
    if (&path.sender == &path.receiver) return 0;
    const LinkTable::Link* link = linkTable().find(path.sender, path.receiver, time);
    if (link == nullptr) return -Parameters::kInfinity;
    return path.sender.antennaGain() + path.receiver.antennaGain() - link->loss;
}

double Medium::workOutGainAt(const Radio& receiver, const Transmission& transmission) const {
    return linkGain(pathOf(transmission, receiver), transmission.window.time.start);
}

double Medium::powerAt(const Radio& receiver, const Transmission& transmission) const {
    const double mean = transmission.power + gainAt(receiver, transmission);
    Rng stream = streamOf(transmission, receiver);
    if (knowsGains_) return shadowing_ == 0 ? mean : mean + stream.normal(0, shadowing_);
    const RadioPath path = pathOf(transmission, receiver);
    const double power = mean + propagation_->fading(path, shadowing_, stream);
    if (!(power < Parameters::kInfinity)) refuse(*propagation_, "fading", path);
    return power;
}

// Rng::normal() lies within sqrt(-2 ln u) deviations, where u is one minus its first draw. The
// exponent of u gives a bound on that without a logarithm.
bool Medium::surelyReaches(double level, const Radio& receiver,
                           const Transmission& transmission) const {
    if (!knowsGains_) return false;
    constexpr double kRounding = 1e-6;
    const double excess = transmission.power + gainAt(receiver, transmission) - level - kRounding;
    const double u = 1.0 - streamOf(transmission, receiver).unit();
    const int halvings = 1023 - static_cast<int>(std::bit_cast<std::uint64_t>(u) >> 52);
    return excess > 0 &&
           excess * excess > shadowing_ * shadowing_ * 2 * std::numbers::ln2 * halvings;
}

// A frame matters as far as it may, with the best antennas and four deviations of luck, disturb the
// faintest frame that anybody could receive. Only the frames themselves tell which rates are in
// use.
void Medium::widenZonesFor(const Transmission& transmission) {
    const Modulation& modulation = transmission.modulation;
    strongest_ = std::max(strongest_, std::ceil(transmission.power));
    slowest_.spreadingFactor = std::max(slowest_.spreadingFactor, modulation.spreadingFactor);
    slowest_.bandwidth = std::min(slowest_.bandwidth, modulation.bandwidth);

    double gain = -Parameters::kInfinity;
    double faintest = Parameters::kInfinity;
    std::optional<double> tallest;
    for (const Radio* radio : radios_) {
        gain = std::max(gain, radio->antennaGain());
        faintest = std::min(faintest, radio->sensitivityAt(slowest_) - radio->antennaGain());
        tallest = std::max(tallest, radio->antennaHeight());
    }
    const double luck = 4 * std::hypot(shadowing_, linkShadowing_.deviation());
    const double loss = strongest_ + gain + luck - faintest + std::max(0.0, errorModel_->depth());

    const Zones before =
        std::exchange(zones_, Zones(radios_, propagation_->horizon(loss, tallest)));
    for (Transmission& each : recent_)
        for (Zone* zone : zones_.of(*each.sender).around) zone->recent.push_back(&each);
    for (std::size_t number = 0; !recent_.empty() && number < radios_.size(); ++number)
        for (const Zone::Waiter& waiter : before.of(*radios_[number]).waiters)
            if (waiter.radio == radios_[number])
                for (Zone* zone : zones_.of(*waiter.radio).around) addWaiter(*zone, waiter);
}

void Medium::forgetOldFrames(Time time) {
    while (!recent_.empty() && recent_.front().window.time.end + memory_ < time) {
        for (Zone* zone : zones_.of(*recent_.front().sender).around)
            zone->recent.erase(zone->recent.begin());
        recent_.front().frame.reset();
        spare_.splice(spare_.begin(), recent_, recent_.begin());
    }
}

void Medium::begin(Transmission transmission, Time replyWindow) {
    memory_ = std::max(memory_, transmission.window.time.length());
    const Time start = now();
    forgetOldFrames(start);
    if (!hasLinkTable_) {
        if (transmission.power > strongest_ ||
            transmission.modulation.spreadingFactor > slowest_.spreadingFactor ||
            transmission.modulation.bandwidth < slowest_.bandwidth)
            widenZonesFor(transmission);
        if (std::exchange(lastChannel_, transmission.window.channel) != transmission.window.channel)
            propagation_->noteChannel(lastChannel_);
    }

    if (spare_.empty()) spare_.emplace_back();
    recent_.splice(recent_.end(), spare_, spare_.begin());
    Transmission& begun = recent_.back() = std::move(transmission);
    Radio* sender = radios_[begun.sender->number()];
    const Time end = begun.window.time.end;
    for (Zone* zone : zones_.of(*sender).around) {
        zone->recent.push_back(&begun);
        std::erase_if(zone->waiters, [&](const Zone::Waiter& waiter) {
            return waiter.window.time.end < start || waiter.radio == sender;
        });
        if (replyWindow > Time{0})
            addWaiter(*zone, {sender, {{end, end + replyWindow}, begun.window.channel}});
    }
}

std::string Medium::label() const {
    const auto onAir = std::count_if(recent_.begin(), recent_.end(),
                                     [&](const Transmission& each) { return !each.ended; });
    return text(onAir, " on the air");
}

void Medium::describe(Fields& fields) const {
    for (const Transmission& each : recent_)
        if (!each.ended)
            fields.group(each.sender->path(), each.frame->label(),
                         [&] { each.frame->describe(fields); });
}

}  // namespace loraicn
