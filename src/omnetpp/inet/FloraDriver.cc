// SPDX-License-Identifier: MIT
#include <LoRa/LoRaMacFrame_m.h>
#include <LoRa/LoRaTagInfo_m.h>
#include <inet/common/ProtocolTag_m.h>
#include <inet/linklayer/contract/IMacProtocol.h>
#include <inet/physicallayer/wireless/common/contract/packetlevel/SignalTag_m.h>

#include "core/kernel/Registry.h"
#include "core/phy/Transceiver.h"
#include "omnetpp/Adapter.h"
#include "omnetpp/Envelope.h"
#include "omnetpp/inet/DsmeLoRaRadio.h"

namespace loraicn::opp {

/// The module at the bottom of our MAC, which is the one that INET's radio talks to.
class MacAdapter : public Adapter, public inet::IMacProtocol {};

Define_Module(MacAdapter);  // NOLINT

/// Carries out the MAC's requests on a FLoRa radio: it sends INET packets, and switches the radio's
/// mode and channel at every change, so that INET's energy models see them.
class FloraDriver : public Transceiver {
public:
    explicit FloraDriver(Host& host);

    void receive(Port port, MessagePtr message) override;

private:
    void beginTransmission(const TransmitRequest& request, Interval time) override;
    void endTransmission() override {}
    bool sensesActivity(Window window) override { return radio_.sensesActivity(window); }
    void onActivityChanged() override;
    bool isForUs(const AirFrame& frame) const;
    void onPacket(const inet::Packet& packet);
    void onMiss(const DsmeChunk& chunk, Window window, bool audible);

    static DsmeLoRaRadio& findRadio(Host& host) {
        const omnetpp::cGate* gate = dynamic_cast<ModuleHost&>(host).module().gate("lowerLayerOut");
        return *omnetpp::check_and_cast<DsmeLoRaRadio*>(gate->getPathEndGate()->getOwnerModule());
    }

    DsmeLoRaRadio& radio_;
    const Port lower_ = port("lowerLayer");
    Interval replyWindow_;
    // Last, so that a frame that ends at the same instant ends first.
    Timer nextChange_{host(), "radio mode", [this] { onActivityChanged(); }, Priority::Last};
};

LORAICN_COMPONENT(FloraDriver);

FloraDriver::FloraDriver(Host& host) : Transceiver(host), radio_(findRadio(host)) {
    radio_.loRaTP = transmitPower();
    radio_.loRaCF = inet::Hz(0);
    radio_.loRaSF = modulation().spreadingFactor;
    radio_.loRaBW = inet::Hz(static_cast<double>(modulation().bandwidth));
    radio_.loRaCR = modulation().codingRate - 4;
    radio_.loRaUseHeader = true;
    radio_.onMiss([this](const DsmeChunk& chunk, Window window, bool audible) {
        onMiss(chunk, window, audible);
    });
}

void FloraDriver::receive(Port port, MessagePtr message) {
    if (const auto* foreign = message->as<ForeignMessage>())
        onPacket(*omnetpp::check_and_cast<inet::Packet*>(foreign->message.get()));
    else
        Transceiver::receive(port, std::move(message));
}

void FloraDriver::onActivityChanged() {
    using inet::physicallayer::IRadio;
    RadioActivity::Span span = activity().at(now());
    if (span.channel != kNoChannel) radio_.loRaCF = inet::Hz(static_cast<double>(span.channel));
    if (span.state == RadioState::Transmit)
        radio_.setRadioMode(IRadio::RADIO_MODE_TRANSMITTER);
    else
        radio_.setRadioMode(span.state == RadioState::Sleep ? IRadio::RADIO_MODE_SLEEP
                                                            : IRadio::RADIO_MODE_RECEIVER);

    // A station wakes at least for each beacon or CAP, so this ends.
    while (span.state == RadioState::Sleep && span.until != kNever &&
           activity().at(span.until).state == RadioState::Sleep)
        span = activity().at(span.until);
    nextChange_.setAt(span.until);
}

void FloraDriver::beginTransmission(const TransmitRequest& request, Interval time) {
    replyWindow_ = {time.end, time.end + request.replyWindow};

    // FLoRa's radios and MACs expect their own header in front. No LoRaWAN device has this address.
    const auto header = inet::makeShared<flora::LoRaMacFrame>();
    header->setChunkLength(inet::B(1));
    header->setReceiverAddress(inet::MacAddress("02:00:00:00:D5:3E"));

    auto* packet =
        new inet::Packet(host().logging() ? request.frame->label().c_str() : "DSME", header);
    packet->insertAtBack(inet::makeShared<DsmeChunk>(request.frame, modulation()));
    packet->addTag<inet::PacketProtocolTag>()->setProtocol(&inet::Protocol::unknown);
    const auto tag = packet->addTag<flora::LoRaTag>();
    tag->setCenterFrequency(inet::Hz(static_cast<double>(request.channel)));
    tag->setBandwidth(radio_.loRaBW);
    tag->setSpreadFactor(radio_.loRaSF);
    tag->setCodeRendundance(radio_.loRaCR);
    tag->setPower(inet::mW(inet::math::dBmW2mW(transmitPower())));
    send<ForeignMessage>(lower_, packet);
}

bool FloraDriver::isForUs(const AirFrame& frame) const {
    const FilterKey recipient = frame.recipient();
    if (recipient.address == kNoAddress) return replyWindow_.contains(now());
    return recipient == filter() || recipient == FilterKey{filter().network, kBroadcast};
}

void FloraDriver::onPacket(const inet::Packet& packet) {
    const auto chunk = DsmeChunk::in(packet);
    if (!chunk || !isForUs(*chunk->frame)) return;
    const inet::mW power = packet.getTag<inet::SignalPowerInd>()->getPower();
    frameArrived(chunk->frame, inet::math::mW2dBmW(power.get()));
}

void FloraDriver::onMiss(const DsmeChunk& chunk, Window window, bool audible) {
    if (!isForUs(*chunk.frame)) return;
    if (!modulation().matches(chunk.modulation) || !activity().caught(window.channel, window.time))
        frameMissed(*chunk.frame, Loss::NotListening);
    else
        frameMissed(*chunk.frame, audible ? Loss::Collision : Loss::TooWeak);
}

}  // namespace loraicn::opp
