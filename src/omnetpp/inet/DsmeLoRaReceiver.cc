// SPDX-License-Identifier: MIT
#include <LoRa/LoRaRadio.h>
#include <LoRaPhy/LoRaBandListening.h>
#include <LoRaPhy/LoRaReceiver.h>

namespace loraicn::opp {

namespace phy = inet::physicallayer;

/// FLoRa's sensitivity and collision rules, without its need for a `LoRaNic` and a `LoRaMac`.
class DsmeLoRaReceiver : public flora::LoRaReceiver {
public:
    const phy::IListening* createListening(const phy::IRadio* radio, omnetpp::simtime_t start,
                                           omnetpp::simtime_t end, const inet::Coord& startPosition,
                                           const inet::Coord& endPosition) const override {
        const auto* tuned = omnetpp::check_and_cast<const flora::LoRaRadio*>(radio);
        return new flora::LoRaBandListening(radio, start, end, startPosition, endPosition,
                                            tuned->loRaCF, tuned->loRaBW, tuned->loRaSF);
    }

    // FLoRa's medium gives each frame a listening on that frame's own channel, so the tuning has
    // to be checked against the transmission.
    bool computeIsReceptionAttempted(const phy::IListening* listening,
                                     const phy::IReception* reception,
                                     phy::IRadioSignal::SignalPart part,
                                     const phy::IInterference* interference) const override {
        const auto* frame = omnetpp::check_and_cast<const flora::LoRaReception*>(reception);
        return computeIsReceptionPossible(listening, reception->getTransmission()) &&
               frame->getPower() >= getSensitivity(frame) &&
               !isPacketCollided(reception, part, interference);
    }
};

Define_Module(DsmeLoRaReceiver);  // NOLINT

}  // namespace loraicn::opp
