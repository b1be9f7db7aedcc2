// SPDX-License-Identifier: MIT
#pragma once

#include <LoRa/LoRaRadio.h>
#include <LoRaPhy/LoRaReception.h>

#include <deque>
#include <functional>

#include "core/phy/ListenPlan.h"
#include "omnetpp/inet/DsmeChunk.h"

namespace loraicn::opp {

/// FLoRa's radio with channel activity detection, and with word of the frames that it misses.
class DsmeLoRaRadio : public flora::LoRaRadio {
public:
    /// Gets each of our frames that was not received: when and where it was on the air, and
    /// whether it reached the sensitivity.
    using MissHandler = std::function<void(const DsmeChunk&, Window, bool)>;

    void onMiss(MissHandler handler) { onMiss_ = std::move(handler); }
    /// Whether a frame of this radio's spreading factor was audible during a window that ends now.
    bool sensesActivity(Window window) const;

protected:
    void startReception(omnetpp::cMessage* timer,
                        inet::physicallayer::IRadioSignal::SignalPart part) override;
    void endReception(omnetpp::cMessage* timer) override;
    void sendUp(inet::Packet* packet) override;

private:
    bool isAudible(const flora::LoRaReception& reception) const;

    MissHandler onMiss_;
    std::deque<Window> audible_;
    bool sentUp_ = false;
};

}  // namespace loraicn::opp
