// SPDX-License-Identifier: MIT

#include "core/baselines/lorawan/Adr.h"
#include "core/baselines/lorawan/LoRaWanMac.h"
#include "core/kernel/Exactly.h"
#include "core/kernel/Registry.h"
#include "core/kernel/Timer.h"

namespace loraicn::lorawan {

/// An end device: an uplink, and then two receive windows.
class LoRaWanDevice : public LoRaWanMac {
public:
    using LoRaWanMac::LoRaWanMac;

    void configure() override {
        const bool declared = std::isnan(parameters().realOr("pollInterval", std::nan("")));
        pollInterval_ = declared ? needs().requestInterval : parameters().period("pollInterval");
    }

    void start() override {
        LoRaWanMac::start();
        const LoRaWanMac& gateway = macOf(firstGateway());
        for (const Hertz channel : channels_) {
            requireSubBand(radio(), channel, "uplinkChannels");
            requireSubBand(gateway.radio(), rx1Mode(channel, 7).channel, "uplinkChannels");
        }
        requireSameAs(gateway);
        requireFit(0, {}, {});
        if (polls())
            poll_.setAt(
                fromSeconds(rng().uniform(0, toSeconds(pollInterval_)), host().resolution()));
    }
    Time pollInterval() const override { return polls() ? pollInterval_ : kNever; }

    int spreadingFactor() const override { return setting().spreadingFactor; }
    std::size_t capacity(Access /*access*/) const override {
        return payloadLimit(DataRate::at(spreadingFactor()));
    }
    void requireFit(std::size_t payloadSize, Access /*access*/,
                    std::vector<std::string> culprits) const override {
        requirePayload(payloadSize, {channels_.front(), DataRate::at(spreadingFactor())},
                       "an uplink", std::move(culprits));
        largestPayload_ = std::max(largestPayload_, payloadSize);
    }
    void joinMulticast(const void* /*caller*/, bool joins) override {
        if (std::exchange(inMulticast_, joins) != joins) setPlan();
    }

    std::size_t queueLength() const override { return queue_.size(); }
    void visitHeldItems(const ItemVisitor& visit) const override {
        for (const QueuedFrame& queued : queue_) queued.payload->visitItems(kBroadcast, visit);
    }

private:
    enum class State : std::uint8_t { Idle, Pausing, BeforeRx1, BeforeRx2, AfterRx2 };

    /// A class A device hears only after an uplink, so one that expects downlinks sends empty ones.
    bool polls() const {
        return class_ == DeviceClass::A && pollInterval_ != kNever &&
               (needs().receiveSlot || needs().listenInCap);
    }

    std::shared_ptr<const ListenPlan> plan() const override {
        std::shared_ptr<const ListenPlan> own;
        if (class_ == DeviceClass::B)
            own = std::make_shared<PingPlan>(pingsOf(address()));
        else
            own = std::make_shared<ConstantPlan>(class_ == DeviceClass::C ? rx2Mode(address())
                                                                          : kNoChannel);
        // A multicast session is a spell in class C.
        return inMulticast_ ? std::make_shared<ConstantPlan>(multicastMode(firstGateway()), own)
                            : own;
    }

    UplinkSetting setting() const { return adapted_ ? *adapted_ : firstSettingOf(address()); }

    /// It falls back only to rates that still carry its packets.
    AdrLimits adrLimits(std::size_t payloadSize) const {
        const std::size_t needed = std::max(payloadSize, largestPayload_);
        const auto carries = [&](int factor) {
            const DataRate rate = DataRate::at(factor);
            return needed + kOverhead + 1 <= frameLimit(rate) &&
                   std::cmp_less_equal(
                       needed, radio().region().payloadLimit(radio().modulation().at(rate)));
        };
        int factor = 7;
        while (factor < 12 && carries(factor + 1)) ++factor;
        return {factor, radio().transmitPower()};
    }

    void listen(const PhyMode& mode) {
        send<ListenRequest>(lower_, mode, now() + receiveWindow(mode.rate), true);
    }

    const FrameQueue* queueTo(Address /*to*/) const override { return &queue_; }

    void onDataRequest(QueuedFrame queued) override {
        if (enqueue(queue_, std::move(queued))) wake();
    }

    // The pause lets an answer that is being made right now go in this uplink.
    void wake() {
        if (state_ == State::Idle) enter(State::Pausing, now() + host().resolution());
    }

    void enter(State state, Time until) {
        state_ = state;
        step_.setAt(until);
    }

    void step() {
        if (state_ == State::Pausing) {
            transmit();
        } else if (state_ == State::BeforeRx1) {
            listen(rx1Mode(sent_->channel, sent_->setting.spreadingFactor));
            enter(State::BeforeRx2, now() + kRx2Delay - kRx1Delay);
        } else if (state_ == State::BeforeRx2) {
            const PhyMode mode = rx2Mode(address());
            listen(mode);
            enter(State::AfterRx2, now() + airtime(frameLimit(mode.rate), mode.rate));
        } else {
            conclude(false);
        }
    }

    void transmit() {
        state_ = State::Idle;
        if (!isOn() || (queue_.empty() && !owesUplink_)) return;
        if (isSending()) {
            enter(State::Pausing, sendsUntil());
            return;
        }
        auto frame = frameTo(firstGateway());
        frame->channel = channels_[rng().below(channels_.size())];
        frame->payload = queue_.empty() ? nullptr : queue_.front().payload;
        frame->setting = setting();
        const DataRate rate = DataRate::at(frame->setting.spreadingFactor);
        if (frame->size() > frameLimit(rate) && frame->payload) {
            confirm(queue_.pop(), SendStatus::TooLarge);
            tries_ = 0;
            return wake();
        }
        frame->answersAdr = owesAdrAnswer_ && frame->size() + kLinkAdrAnsSize <= frameLimit(rate);
        const PhyMode mode{frame->channel, rate, frame->setting.power};
        if (const Time clear = clearFrom(mode, frame->size()); clear > now()) {
            if (clear == kNever) {
                giveUp(SendStatus::TooLarge);
                return;
            }
            noteDutyCycleWait(clear - now());
            enter(State::Pausing, clear);
            return;
        }
        frame->confirmed = confirms_ && frame->payload;
        frame->counter = tries_++ == 0 ? ++counter_ : counter_;
        frame->ack = std::exchange(owesAck_, false);
        owesAdrAnswer_ &= !frame->answersAdr;
        frame->allowsAdr = adapts_;
        if (adapts_ && tries_ == 1)
            frame->asksForSign =
                backoff_.onUplink(adapted_.emplace(frame->setting),
                                  adrLimits(frame->payload ? frame->payload->size() : 0));
        owesUplink_ = false;
        if (frame->confirmed) queue_.serveFront();
        sent_ = frame;
        Mac::transmit(frame, mode);
        if (frame->payload && !frame->confirmed) confirm(queue_.pop(), SendStatus::Sent);
        enter(State::BeforeRx1, sendsUntil() + kRx1Delay);
    }

    void conclude(bool acknowledged) {
        if (sent_->confirmed && !acknowledged && tries_ < maxTransmissions_) {
            emit(retrySignal_);
            // RETRANSMIT_TIMEOUT is 2 s, give or take one.
            enter(State::Pausing, now() + fromSeconds(rng().uniform(1, 3), host().resolution()));
            return;
        }
        if (sent_->confirmed)
            confirm(queue_.pop(), acknowledged ? SendStatus::Acknowledged : SendStatus::NoAck);
        tries_ = 0;
        enter(State::Pausing, now() + host().resolution());
    }

    // To a device the network is one station, whichever gateway sends.
    void onFrame(const Reception& reception) override {
        const auto* frame = exactly<Frame>(reception.frame.get());
        if (frame == nullptr || frame->beaconSize > 0) return;
        if (frame->to.address == kBroadcast) return passUp(*frame, firstGateway());
        backoff_.onDownlink();
        if (frame->linkAdr) {
            log("goes to SF", frame->linkAdr->spreadingFactor, " and ", frame->linkAdr->power,
                " dBm");
            emit(signal("adrChange"));
            adapted_ = frame->linkAdr;
            owesAdrAnswer_ = true;
        }
        if (frame->payload && std::exchange(lastDownlink_, frame->counter) != frame->counter)
            passUp(*frame, firstGateway());
        owesAck_ = frame->confirmed;
        owesUplink_ = frame->confirmed || (frame->pending && class_ == DeviceClass::A);
        if (state_ == State::BeforeRx2 || state_ == State::AfterRx2)
            conclude(frame->ack);
        else
            wake();
    }

    void onPoll() {
        owesUplink_ = true;
        wake();
        poll_.setAfter(
            fromSeconds(toSeconds(pollInterval_) * rng().uniform(0.9, 1.1), host().resolution()));
    }

    void clear() override { giveUp(SendStatus::LinkDown); }
    void giveUp(SendStatus status) {
        dropAll(queue_, status);
        tries_ = 0;
        enter(State::Idle, kNever);
    }

    static std::vector<Hertz> parseChannels(const std::string& list) {
        std::vector<Hertz> channels;
        for (const std::string& word : split(list, " ,")) {
            std::istringstream in(word);
            double megahertz = 0;
            std::string unit;
            if (!(in >> megahertz >> unit) || unit != "MHz" || megahertz < 100 || megahertz > 3000)
                throw DecodeError(text('"', word, "\" is not a frequency like 868.1MHz"));
            channels.push_back(std::llround(megahertz * 1e6));
        }
        if (channels.empty()) throw DecodeError("the list is empty");
        return channels;
    }

    const std::vector<Hertz> channels_ = parameters().parsed("uplinkChannels", parseChannels);
    const bool adapts_ = parameters().flag("adr");
    Time pollInterval_ = kNever;
    mutable std::size_t largestPayload_ = 0;  ///< That an application has announced.

    std::optional<UplinkSetting> adapted_;
    AdrBackoff backoff_;
    bool owesAdrAnswer_ = false;
    bool inMulticast_ = false;

    FrameQueue queue_;
    std::shared_ptr<const Frame> sent_;
    State state_ = State::Idle;
    int tries_ = 0;
    std::uint32_t counter_ = 0;
    std::uint32_t lastDownlink_ = 0;
    bool owesAck_ = false;
    bool owesUplink_ = false;
    Timer step_{host(), "uplink or window", [this] { step(); }};
    Timer poll_{host(), "poll", [this] { onPoll(); }};
};

LORAICN_COMPONENT(LoRaWanDevice);

}  // namespace loraicn::lorawan
