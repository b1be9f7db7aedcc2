// SPDX-License-Identifier: MIT
#include "omnetpp/inet/DsmeLoRaRadio.h"

#include <LoRaPhy/LoRaReceiver.h>

#include <algorithm>

#include "omnetpp/ModuleHost.h"

namespace loraicn::opp {
namespace {

using inet::physicallayer::WirelessSignal;

const flora::LoRaReception& receptionOf(const omnetpp::cMessage& timer) {
    return *omnetpp::check_and_cast<const flora::LoRaReception*>(
        static_cast<WirelessSignal*>(timer.getControlInfo())->getReception());
}

Window windowOf(const flora::LoRaReception& reception) {
    return {{fromSimTime(reception.getStartTime()), fromSimTime(reception.getEndTime())},
            std::llround(reception.getLoRaCF().get())};
}

}  // namespace

Define_Module(DsmeLoRaRadio);  // NOLINT

bool DsmeLoRaRadio::isAudible(const flora::LoRaReception& reception) const {
    return reception.getPower() >=
           omnetpp::check_and_cast<const flora::LoRaReceiver*>(receiver)->getSensitivity(
               &reception);
}

bool DsmeLoRaRadio::sensesActivity(Window window) const {
    return std::any_of(audible_.begin(), audible_.end(), [&](Window frame) {
        return frame.channel == window.channel && frame.time.overlaps(window.time);
    });
}

void DsmeLoRaRadio::startReception(omnetpp::cMessage* timer,
                                   inet::physicallayer::IRadioSignal::SignalPart part) {
    constexpr Time kLongerThanAnyCad = std::chrono::seconds{30};
    const flora::LoRaReception& reception = receptionOf(*timer);
    const Window window = windowOf(reception);
    while (!audible_.empty() && audible_.front().time.end + kLongerThanAnyCad < window.time.start)
        audible_.pop_front();
    if (reception.getLoRaSF() == loRaSF && reception.getLoRaBW() == loRaBW && isAudible(reception))
        audible_.push_back(window);
    LoRaRadio::startReception(timer, part);
}

void DsmeLoRaRadio::endReception(omnetpp::cMessage* timer) {
    const flora::LoRaReception& reception = receptionOf(*timer);
    const auto chunk = DsmeChunk::in(*reception.getTransmission()->getPacket());
    const Window window = windowOf(reception);
    const bool audible = isAudible(reception);
    sentUp_ = false;
    LoRaRadio::endReception(timer);
    if (!sentUp_ && chunk && onMiss_) onMiss_(*chunk, window, audible);
}

void DsmeLoRaRadio::sendUp(inet::Packet* packet) {
    sentUp_ = true;
    LoRaRadio::sendUp(packet);
}

}  // namespace loraicn::opp
