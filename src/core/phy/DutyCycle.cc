// SPDX-License-Identifier: MIT
#include "core/phy/DutyCycle.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/kernel/Errors.h"
#include "core/kernel/Text.h"

namespace loraicn {
namespace {

constexpr Time kHour = std::chrono::hours{1};

SubBand parseSubBand(const std::string& entry) {
    std::istringstream in(entry);
    double low = 0;
    double high = 0;
    double percent = 0;
    char dash = 0;
    std::string unit;
    std::string sign;
    in >> low >> dash >> high >> unit >> percent >> sign;
    if (!in || dash != '-' || unit != "MHz" || sign != "%" || low >= high || percent <= 0)
        throw DecodeError(text('"', entry, R"(" is not a sub-band like "865-868MHz 1%")"));
    return {text(low, '-', high, unit), std::llround(low * 1e6), std::llround(high * 1e6),
            percent / 100};
}

bool reachesInto(const SubBand& band, Hertz low, Hertz high) {
    return low < band.high && band.low < high;
}

}  // namespace

std::vector<SubBand> parseSubBands(const std::string& list) {
    std::vector<SubBand> bands;
    for (const std::string& entry : split(list, ",")) bands.push_back(parseSubBand(entry));
    return bands;
}

// The busiest hour can always be slid to end where a transmission ends.
void AirtimeMeter::add(Interval transmission) {
    if (transmission.start >= countsFrom_) total_ += transmission.length();
    inLastHour_ += transmission.length();
    lastHour_.push(transmission);
    const Time hourStart = transmission.end - kHour;
    while (lastHour_.front().end <= hourStart) inLastHour_ -= lastHour_.pop().length();
    const Time beforeTheHour = std::max(Time{0}, hourStart - lastHour_.front().start);
    // An hour that reaches back before countsFrom_ holds all that was counted so far.
    busiestHour_ = std::max(busiestHour_, std::min(total_, inLastHour_ - beforeTheHour));
}

Time AirtimeMeter::clearFrom(Time now, Time length, Time reserve) const {
    const Time room = fromSeconds(band_.limit * toSeconds(kHour)) - reserve - length;
    if (room < Time{0}) return kNever;
    // The hour that ends with the frame must start late enough to leave this much out.
    Time excess = inLastHour_ - room;
    for (auto each = lastHour_.begin(); excess > Time{0}; excess -= (each++)->length())
        if (excess <= each->length()) return std::max(now, each->start + excess + kHour - length);
    return now;
}

Time AirtimeMeter::usedAt(Time now) const {
    Time used = inLastHour_;
    for (auto each = lastHour_.begin(); each != lastHour_.end() && each->start < now - kHour;
         ++each)
        used -= std::min(each->end, now - kHour) - each->start;
    return used;
}

double AirtimeMeter::peakShare(Time runLength) const {
    if (total_ == Time{0}) return 0;
    return toSeconds(busiestHour_) /
           toSeconds(std::min(std::max(runLength, lastHour_.back().end) - countsFrom_, kHour));
}

AirtimeBudget::AirtimeBudget(std::vector<SubBand> bands, Hertz bandwidth, Time countsFrom)
    : halfWidth_(bandwidth / 2) {
    meters_.reserve(bands.size());
    for (SubBand& band : bands) meters_.emplace_back(std::move(band), countsFrom);
}

const SubBand* AirtimeBudget::bandAt(Hertz channel) const {
    for (const AirtimeMeter& meter : meters_)
        if (meter.band().low <= channel && channel < meter.band().high) return &meter.band();
    return nullptr;
}

const SubBand* AirtimeBudget::holderOf(Hertz channel) const {
    const SubBand* band = bandAt(channel);
    if (band == nullptr) return nullptr;
    return band->low <= channel - halfWidth_ && channel + halfWidth_ <= band->high ? band : nullptr;
}

bool AirtimeBudget::holds(Hertz channel) const { return holderOf(channel) != nullptr; }

auto AirtimeBudget::chargedFor(Hertz channel) const {
    return [this, channel, holder = holderOf(channel)](const AirtimeMeter& meter) {
        return holder != nullptr
                   ? holder == &meter.band()
                   : reachesInto(meter.band(), channel - halfWidth_, channel + halfWidth_);
    };
}

bool AirtimeBudget::chargesBoth(Hertz channel, Hertz other) const {
    const auto first = chargedFor(channel);
    const auto second = chargedFor(other);
    return std::any_of(meters_.begin(), meters_.end(),
                       [&](const AirtimeMeter& meter) { return first(meter) && second(meter); });
}

void AirtimeBudget::add(Hertz channel, Interval transmission) {
    for (const auto& [known, place] : recent_)
        if (known == channel) return meters_[place].add(transmission);
    const auto charged = chargedFor(channel);
    for (std::size_t place = 0; place < meters_.size(); ++place) {
        if (!charged(meters_[place])) continue;
        meters_[place].add(transmission);
        if (holds(channel)) recent_ = {{{channel, place}, recent_[0]}};
    }
}

void AirtimeBudget::recall(Hertz low, Hertz high, Interval transmission) {
    for (AirtimeMeter& meter : meters_) {
        if (!reachesInto(meter.band(), low, high)) continue;
        // A whole hour stands for unknown airtime, which is the band's allowance at most.
        const Time allowance = fromSeconds(meter.band().limit * toSeconds(kHour));
        meter.add({std::max(transmission.start, transmission.end - allowance), transmission.end});
    }
}

Time AirtimeBudget::clearFrom(Hertz channel, Time now, Time length, Time reserve) const {
    const auto charged = chargedFor(channel);
    Time clear = now;
    for (const AirtimeMeter& meter : meters_)
        if (charged(meter)) clear = std::max(clear, meter.clearFrom(now, length, reserve));
    return clear;
}

}  // namespace loraicn
