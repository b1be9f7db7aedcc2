// SPDX-License-Identifier: MIT
#include "core/phy/Transceiver.h"

#include <algorithm>
#include <cmath>

namespace loraicn {

Modulation Transceiver::readModulation(const Parameters& parameters) {
    return {.spreadingFactor = parameters.integer("spreadingFactor", 7, 12),
            .bandwidth = std::llround(parameters.real("bandwidth", 7.8, 500) * 1e3),
            .codingRate = parameters.choice<int>("codingRate",
                                                 {{"4/5", 5}, {"4/6", 6}, {"4/7", 7}, {"4/8", 8}}),
            .preambleSymbols = parameters.integer("preambleSymbols", 6, 65535)};
}

Transceiver::Transceiver(Host& host, const Modulation& modulation)
    : ItemCarrier(host),
      modulation_(modulation),
      transmitPower_(parameters().real("transmitPower", -30, 30)),
      budget_(parameters().parsed("subBands", parseSubBands), modulation_.bandwidth,
              host.warmupPeriod()) {
    if (host.warmupPeriod() > Time{0})
        warmUp_.emplace(host, "end of warm-up", [this] { idleAtWarmUp_ = idleTimes(); })
            .setAt(host.warmupPeriod());
}

std::array<Time, 3> Transceiver::idleTimes() {
    return {timeIn(RadioState::Sleep), timeIn(RadioState::Listen), timeIn(RadioState::Cad)};
}

void Transceiver::checkEdges(Hertz channel, const std::string& parameter) const {
    const SubBand* band = budget_.bandAt(channel);
    if (band == nullptr || budget_.holds(channel)) return;
    const std::string problem = text("the channel at ", static_cast<double>(channel) / 1e6,
                                     " MHz is ", static_cast<double>(modulation_.bandwidth) / 1e3,
                                     " kHz wide, and reaches beyond the sub-band ", band->name);
    const std::string remedy = text("; move ", split(parameter, ".").back(), " or lower bandwidth");
    if (lead() > Time{0})
        throw ParameterError({parameter, path() + ".bandwidth"}, problem + remedy);
    host().warn(text(problem, ", which a real radio may not, so its airtime counts in every ",
                     "sub-band that it touches", remedy));
}

void Transceiver::setOwn(std::optional<int> spreadingFactor, std::optional<double> power) {
    modulation_.spreadingFactor = spreadingFactor.value_or(modulation_.spreadingFactor);
    timed_.fill({});
    transmitPower_ = power.value_or(transmitPower_);
}

void Transceiver::recordStation() {
    if (const auto place = location()) {
        host().recordScalar("station:x", place->x, "");
        host().recordScalar("station:y", place->y, "");
    }
    if (const StationRow* given = row(); given != nullptr && !given->name.empty())
        host().recordScalar("station:name:" + given->name, 1, "");
}

void Transceiver::requireWithinDwellTime(std::size_t bytes, DataRate rate,
                                         std::vector<std::string> culprits) const {
    if (airtime(bytes, rate) <= dwellTime(rate)) return;
    for (const char* name : {".spreadingFactor", ".dwellTime", ".region"})
        culprits.push_back(path() + name);
    throw ParameterError(std::move(culprits),
                         text("a frame of ", bytes, " bytes takes ", airtime(bytes, rate), " at SF",
                              modulation_.at(rate).spreadingFactor, ", but the dwell time",
                              region_.isBinding() ? text(" of ", region_.name) : "", " is ",
                              dwellTime_, "; use a smaller payload or spreading factor"));
}

Time Transceiver::timeAnew(std::size_t bytes, DataRate rate) const {
    Timed& timed = timed_[bytes % timed_.size()];
    timed = {bytes, rate, modulation_.at(rate).airtime(bytes)};
    return timed.airtime;
}

void Transceiver::checkPower(Hertz channel) const {
    const double limit = region_.powerLimit(channel, modulation_.bandwidth);
    const double radiated = transmitPower_ + antennaGain();
    // The bridge lowers the power of a real radio by itself.
    if (radiated <= limit || !isRegulated() || lead() > Time{0}) return;
    const std::string problem =
        text(originOfPower(), "with its antenna a radio sends ", radiated, " dBm EIRP at ",
             static_cast<double>(channel) / 1e6, " MHz, but ", region_.label(), " allows ", limit,
             " dBm; lower its power to ", limit - antennaGain(), " dBm");
    if (region_.isBinding()) throw ParameterError(culpritsOfPower(), problem);
    host().warnAbout(culpritsOfPower(), problem);
}

std::map<double, Time> Transceiver::timeSent() const {
    std::map<double, Time> sent = sentAtOtherPowers_;
    sent[transmitPower_] += sentAtOwnPower_;
    if (onAir_ && transmitEnd_.running())
        sent[powerOnAir_.value_or(transmitPower_)] -= transmitEnd_.due() - now();
    return sent;
}

Time Transceiver::clearFrom(Hertz channel, Time length, Time reserve) const {
    return budget_.clearFrom(channel, now(), length, reserve + lead());
}

void Transceiver::receive(Port port, MessagePtr message) {
    if (const auto* request = message->as<TransmitRequest>()) {
        transmit(*request);
    } else if (const auto* cad = message->as<CadRequest>()) {
        cad_ = {{now(), now() + cad->duration}, cad->channel, false, cad->rate};
        activity_.sense(cad_);
        beginCad(cad_);
    } else if (const auto* listen = message->as<ListenRequest>()) {
        activity_.listen({{now(), listen->until}, listen->channel, listen->holds, listen->rate});
    } else if (const auto* plan = message->as<PlanRequest>()) {
        activity_.follow(now(), plan->plan);
    } else {
        Component::receive(port, std::move(message));
    }
    onActivityChanged();
}

void Transceiver::transmit(const TransmitRequest& request) {
    if (onAir_) [[unlikely]]
        coldly([&] { throw std::logic_error(path() + " was asked to send two frames at once"); });
    const Time start = now();
    const std::size_t size = request.frame->finalSize();
    const Interval time{start, start + airtime(size, request.rate)};
    const Window window{time, request.channel, false, request.rate};
    trace([&] {
        TraceEvent event =
            frameEvent(TraceEvent::Kind::FrameSent, *request.frame, kBroadcast, request.rate);
        event.channel = request.channel;
        if (filter_.address != kNoAddress) event.sender = filter_.address;
        return event;
    });
    onAir_ = request.frame;
    if (onAir_->recipient().address != kNoAddress) ++addressedSent_;
    cutShort_ = !on_;
    activity_.transmit(window, request.replyWindow);
    powerOnAir_ = request.power;
    if (request.power) [[unlikely]]
        sentAtOtherPowers_[*request.power] += time.length();
    else
        sentAtOwnPower_ += time.length();
    const std::size_t realSize = sizeOnAir(*request.frame);
    budget_.add(request.channel,
                {start, realSize == size ? time.end : start + timeAnew(realSize, request.rate)});
    emit(airtimeSignal_, time.length());
    if (start >= measuredFrom_) airtimeSum_ += time.length();
    if (tap_) tap_(*this, *request.frame, window);
    transmitEnd_.setAt(time.end);
    beginTransmission(request, time);
}

TraceEvent Transceiver::frameEvent(TraceEvent::Kind kind, const AirFrame& frame, Address receiver,
                                   DataRate rate) const {
    TraceEvent event{.kind = kind,
                     .label = frame.label(),
                     .duration = airtime(frame.size(), rate),
                     .size = frame.size()};
    frame.visitItems(receiver, [&](const Item& item) {
        if (item.tracked()) event.items.push_back(item.id);
    });
    return event;
}

void Transceiver::onTransmitted() {
    endTransmission();
    onAir_.reset();
}

void Transceiver::frameArrived(AirFramePtr frame, double power, Time age, DataRate rate) {
    trace([&] {
        TraceEvent event =
            frameEvent(TraceEvent::Kind::FrameReceived, *frame, filter_.address, rate);
        event.power = power;
        return event;
    });
    emit(receivedSignal_);
    ++framesReceived_;
    if (frame->recipient().address != kNoAddress) ++addressedReceived_;
    activity_.noteReception({now() - airtime(frame->finalSize(), rate), now()});
    send<Reception>(mac_, std::move(frame), power, now() - age, rate);
}

void Transceiver::frameMissed(const AirFrame& frame, Loss cause, DataRate rate) {
    trace([&] {
        TraceEvent event = frameEvent(TraceEvent::Kind::FrameMissed, frame, filter_.address, rate);
        event.cause = nameOf(cause);
        return event;
    });
    if (cause == Loss::Collision) emit(collidedSignal_);
    if (cause == Loss::TooWeak) emit(tooWeakSignal_);
    drop(frame, cause, filter_.address);
}

void Transceiver::setPower(bool on) {
    on_ = on;
    cutShort_ = cutShort_ || !on;
}

void Transceiver::finish() {
    const auto idle = idleTimes();
    emit(signal("sleepTime"), idle[0] - idleAtWarmUp_[0]);
    emit(signal("listenTime"), idle[1] - idleAtWarmUp_[1]);
    emit(signal("cadTime"), idle[2] - idleAtWarmUp_[2]);

    double share = 0;
    double load = 0;
    for (const AirtimeMeter& meter : budget_.meters()) {
        if (meter.total() == Time{0}) continue;
        host().recordScalar("airtime@" + meter.band().name, toSeconds(meter.total()), "s");
        if (const double peak = meter.peakShare(enforced_ ? kNever : now());
            peak / meter.band().limit > load) {
            share = peak;
            load = peak / meter.band().limit;
        }
    }
    if (atGateway_) emit(signal("gatewayAirtime"), airtimeSum_);
    emit(signal("dutyCycle"), share);
    emit(signal("dutyCycleLoad"), load);
}

void Transceiver::visitHeldItems(const ItemVisitor& visit) const {
    if (onAir_) onAir_->visitItems(kBroadcast, visit);
}

std::string Transceiver::label() const { return text(nameOf(state())); }

void Transceiver::describe(Fields& fields) const {
    fields.add("state", label());
    if (onAir_) fields.group("on the air", onAir_->label(), [&] { onAir_->describe(fields); });
    for (const AirtimeMeter& meter : budget_.meters())
        if (meter.total() > Time{0})
            fields.add(meter.band().name, 100 * meter.peakShare(now()), " % of ",
                       100 * meter.band().limit, " %");
}

}  // namespace loraicn
