// SPDX-License-Identifier: MIT
#include "core/baselines/lorawan/LoRaWanMac.h"

#include <algorithm>

namespace loraicn::lorawan {

UplinkSetting LoRaWanMac::firstSettingOf(Address device) const {
    const Transceiver& own = *pan().station(device).radio;
    const LinkModes::Mode* mode = pan().modes().modeOf(device);
    if (mode == nullptr) return {own.modulation().spreadingFactor, own.transmitPower()};
    return {mode->spreadingFactor, mode->uplinkPower.value_or(own.transmitPower())};
}

DataRate LoRaWanMac::downlinkRate(int factor) const {
    return {static_cast<std::int8_t>(factor), true,
            static_cast<std::int32_t>(radio().region().downlinkBandwidth())};
}

PhyMode LoRaWanMac::downlinkMode(int factor, Address station) const {
    return {downlinkChannel_,
            downlinkRate(factor != 0 ? factor : firstSettingOf(station).spreadingFactor)};
}

PhyMode LoRaWanMac::rx1Mode(Hertz uplinkChannel, int uplinkFactor) const {
    return {radio().region().rx1Channel(uplinkChannel), downlinkRate(uplinkFactor)};
}

PingPlan LoRaWanMac::pingsOf(Address device) const {
    const auto opening = [&](const PhyMode& mode) {
        return PingPlan::Opening{std::min(kPingSlot * 32, receiveWindow(mode.rate)), mode.rate};
    };
    return {device, periodicity_, downlinkChannel_, opening(beaconMode(pan().gatewayOf(device))),
            opening(pingMode(device))};
}

std::size_t LoRaWanMac::frameLimit(DataRate rate) const {
    const Region& region = radio().region();
    const int payload = region.payloadLimit(radio().modulation().at(rate));
    if (!region.isBinding()) return longestFrame(kMaxSize, rate);
    return payload == 0 ? 0 : longestFrame(payload + kOverhead + 1, rate);
}

void LoRaWanMac::requirePayload(std::size_t size, const PhyMode& mode, const char* occasion,
                                std::vector<std::string> culprits) const {
    requireFrameSize(size + kOverhead + 1, kMaxSize, "LoRaWAN", culprits);
    const Region& region = radio().region();
    const Modulation modulation = radio().modulation().at(mode.rate);
    const bool isRefused = size + kOverhead + 1 > frameLimit(mode.rate);
    const std::size_t limit = isRefused ? payloadLimit(mode.rate) : region.payloadLimit(modulation);
    if (!isRefused && (size <= limit || !region.covers(mode.channel))) return;
    const char* factor =
        isChild() ? "spreadingFactor" : "rx2SpreadingFactor or pingSpreadingFactor";
    const std::string problem =
        limit == 0 ? text(region.label(), " has no SF", modulation.spreadingFactor, " for ",
                          occasion, "; lower ", factor)
                   : text("a payload has ", size, " bytes, but ", region.label(), " allows ", limit,
                          " in ", occasion, " at SF", modulation.spreadingFactor,
                          "; lower payloadSize or an update's segmentSize, or else ", factor);
    for (const char* name : {".spreadingFactor", ".region"})
        culprits.push_back(radio().path() + name);
    if (isRefused) throw ParameterError(std::move(culprits), problem);
    // The names of the application that asks would be taken for the MAC's own.
    for (std::string& culprit : culprits)
        if (culprit.find('.') == std::string::npos) culprit.insert(0, "^.app.");
    host().warnAbout(culprits, problem + " with a region");
}

void LoRaWanMac::requireSameAs(const LoRaWanMac& gateway) const {
    const auto require = [&](bool same, const std::string& name) {
        if (!same)
            throw ParameterError(
                {name, gateway.path() + '.' + name},
                name + " must be the same at a device and its gateway; set it with **." + name);
    };
    if (class_ == DeviceClass::B && gateway.class_ != DeviceClass::B)
        throw ParameterError({"deviceClass", gateway.path() + ".deviceClass"},
                             "a class B device needs beacons, so deviceClass must be the same at a "
                             "device and its gateway");
    require(downlinkChannel_ == gateway.downlinkChannel_, "downlinkChannel");
    require(rx2Factor_ == gateway.rx2Factor_, "rx2SpreadingFactor");
    require(class_ != DeviceClass::B || periodicity_ == gateway.periodicity_, "pingPeriodicity");
    require(class_ != DeviceClass::B || pingFactor_ == gateway.pingFactor_, "pingSpreadingFactor");
    if (&radio().region() != &gateway.radio().region())
        throw ParameterError(
            {radio().path() + ".region", gateway.radio().path() + ".region"},
            "region must be the same at a device and its gateway; set it with **.region");
}

std::shared_ptr<Frame> LoRaWanMac::frameTo(Address station) const {
    auto frame = pool::makeShared<Frame>();
    frame->to = {pan().id(), station, isChild()};
    frame->from = address();
    return frame;
}

}  // namespace loraicn::lorawan
