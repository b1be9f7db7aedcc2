// SPDX-License-Identifier: MIT
#include <LoRa/LoRaMacFrame_m.h>
#include <LoRa/LoRaTagInfo_m.h>
#include <inet/common/InitStages.h>
#include <inet/common/ModuleAccess.h>
#include <inet/common/ProtocolTag_m.h>
#include <inet/linklayer/contract/IMacProtocol.h>
#include <inet/physicallayer/wireless/common/contract/packetlevel/SignalTag_m.h>

#include "core/kernel/Registry.h"
#include "core/phy/Placement.h"
#include "core/phy/Transceiver.h"
#include "omnetpp/Adapter.h"
#include "omnetpp/Envelope.h"
#include "omnetpp/inet/DsmeLoRaRadio.h"
#include "omnetpp/inet/LinkBudget.h"

namespace loraicn::opp {

/// The module at the bottom of our MAC, which is the one that INET's radio talks to.
class MacAdapter : public Adapter, public inet::IMacProtocol {};

Define_Module(MacAdapter);  // NOLINT

// A node chooses its gateway during our set-up, for which INET must have placed the radios.
EXECUTE_ON_STARTUP(Adapter::foreignStages = [] { return inet::NUM_INIT_STAGES; });  // NOLINT

/// Carries out the MAC's requests on a FLoRa radio: it sends INET packets, and switches the radio's
/// mode and channel at every change, so that INET's energy models see them.
class FloraDriver : public Transceiver {
public:
    explicit FloraDriver(Host& host);

    std::optional<Position> location() const override;
    const StationRow* row() const override;
    std::string tableParameter() const override { return placement()->path() + ".positions"; }
    std::optional<double> marginAt(const Transceiver& receiver, DataRate rate) const override;
    std::optional<double> rangeShortOf(const Transceiver& receiver, DataRate rate) const override;

    void connect() override;
    void receive(Port port, MessagePtr message) override;
    void finish() override;

private:
    /// The module with the parameters `place` and `placementModule`.
    omnetpp::cModule& placer() const;
    const Placement* placement() const;
    const LinkBudget& budget() const;
    /// The loss that a frame can bear.
    double reachAt(const Transceiver& receiver) const {
        return transmitPower() - receiver.sensitivityAt(modulation());
    }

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
    mutable std::optional<LinkBudget> budget_;  ///< Made when INET has set the radio up.
    const Port lower_ = port("lowerLayer");
    Interval replyWindow_;
    // Last, so that a frame that ends at the same instant ends first.
    Timer nextChange_{host(), "radio mode", [this] { onActivityChanged(); }, Priority::Last};
};

LORAICN_COMPONENT(FloraDriver);

FloraDriver::FloraDriver(Host& host) : Transceiver(host), radio_(findRadio(host)) {
    radio_.loRaCF = inet::Hz(0);
    radio_.loRaBW = inet::Hz(static_cast<double>(modulation().bandwidth));
    radio_.loRaCR = modulation().codingRate - 4;
    radio_.loRaUseHeader = true;
    radio_.onMiss([this](const DsmeChunk& chunk, Window window, bool audible) {
        courier().catchUp();
        onMiss(chunk, window, audible);
    });
}

void FloraDriver::connect() {
    Transceiver::connect();
    if (const StationRow* given = row()) {
        setOwn(given->spreadingFactor, given->transmitPower);
        if (given->antennaGain || given->antennaHeight)
            host().warn(
                "on INET nodes the table's antenna gains and heights do nothing; give "
                "wlan.radio.antenna a gain, and choose a path loss that suits the masts");
    }
    radio_.loRaTP = transmitPower();
    radio_.loRaSF = modulation().spreadingFactor;
}

omnetpp::cModule& FloraDriver::placer() const {
    omnetpp::cModule& station = *inet::getContainingNode(&radio_);
    omnetpp::cModule* mobility = station.getSubmodule("mobility");
    return mobility != nullptr && mobility->hasPar("placementModule") ? *mobility : station;
}

const Placement* FloraDriver::placement() const {
    if (!placer().hasPar("placementModule")) return nullptr;
    return Adapter::componentOf<Placement>(
        placer().findModuleByPath(placer().par("placementModule")));
}

const StationRow* FloraDriver::row() const {
    return placement() == nullptr ? nullptr : placement()->rowOf(placer().par("place"));
}

const LinkBudget& FloraDriver::budget() const {
    if (!budget_) {
        auto& module = dynamic_cast<Adapter&>(dynamic_cast<ModuleHost&>(host()).module());
        budget_.emplace(radio_, module, module.stream());
    }
    return *budget_;
}

std::optional<Position> FloraDriver::location() const {
    return Position{budget().position().x, budget().position().y};
}

std::optional<double> FloraDriver::marginAt(const Transceiver& receiver, DataRate /*rate*/) const {
    const auto* other = dynamic_cast<const FloraDriver*>(&receiver);
    if (other == nullptr) return {};
    const double gain = budget().gainTo(other->budget());
    if (!std::isnan(gain)) return reachAt(receiver) + gain;
    host().warn(
        "this path loss gives no value for a mere distance, so all nodes count as in range of all "
        "gateways; set a node's gateway with gatewayAddress");
    return {};
}

std::optional<double> FloraDriver::rangeShortOf(const Transceiver& receiver,
                                                DataRate /*rate*/) const {
    const LinkBudget& other = dynamic_cast<const FloraDriver&>(receiver).budget();
    double near = 0;
    double far = 1e7;
    while (far - near > 0.01) {
        const double middle = (near + far) / 2;
        (reachAt(receiver) + budget().gainOver(middle, other) >= 0 ? near : far) = middle;
    }
    if (budget().position().distance(other.position()) <= near) return {};
    return near;
}

void FloraDriver::finish() {
    Transceiver::finish();
    recordStation();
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

    // A plan may consist of nothing but sleep, so the search for the next waking has a limit.
    constexpr int kMostSpans = 4096;
    for (int skipped = 0;
         skipped < kMostSpans && span.state == RadioState::Sleep && span.until != kNever &&
         activity().at(span.until).state == RadioState::Sleep;
         ++skipped)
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
