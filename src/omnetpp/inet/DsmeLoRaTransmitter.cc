// SPDX-License-Identifier: MIT
#include <LoRaPhy/LoRaPhyPreamble_m.h>
#include <LoRaPhy/LoRaTransmission.h>
#include <LoRaPhy/LoRaTransmitter.h>

#include "omnetpp/ModuleHost.h"
#include "omnetpp/inet/DsmeChunk.h"

namespace loraicn::opp {

/// FLoRa's transmitter takes every frame for 20 bytes. This one uses the length of our frame, and
/// leaves out the headers that only FLoRa needs.
class DsmeLoRaTransmitter : public flora::LoRaTransmitter {
public:
    const inet::physicallayer::ITransmission* createTransmission(
        const inet::physicallayer::IRadio* radio, const inet::Packet* packet,
        omnetpp::simtime_t start) const override {
        const auto settings = packet->peekAtFront<flora::LoRaPhyPreamble>();
        const auto chunk = DsmeChunk::in(*packet);
        const Modulation& modulation = chunk->modulation;
        const omnetpp::simtime_t whole = toSimTime(modulation.airtime(chunk->frame->size()));
        const omnetpp::simtime_t preamble = toSimTime(modulation.preambleTime());
        const omnetpp::simtime_t header = toSimTime(8 * modulation.symbolTime());

        inet::IMobility& mobility = *radio->getAntenna()->getMobility();
        const inet::Coord position = mobility.getCurrentPosition();
        const inet::Quaternion orientation = mobility.getCurrentAngularPosition();
        return new flora::LoRaTransmission(
            radio, packet, start, start + whole, preamble, header, whole - preamble - header,
            position, position, orientation, orientation, settings->getPower(),
            settings->getCenterFrequency(), settings->getSpreadFactor(), settings->getBandwidth(),
            settings->getCodeRendundance());
    }
};

Define_Module(DsmeLoRaTransmitter);  // NOLINT

}  // namespace loraicn::opp
