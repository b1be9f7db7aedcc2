// SPDX-License-Identifier: MIT

#include "core/baselines/UnslottedMac.h"
#include "core/kernel/Exactly.h"
#include "core/kernel/Registry.h"
#include "core/kernel/Timer.h"

namespace loraicn {

/// Pure ALOHA: IEEE 802.15.4 data frames go at once, with no sensing and no acknowledgement.
class AlohaMac : public UnslottedMac {
public:
    using UnslottedMac::UnslottedMac;

    std::size_t capacity(Access /*access*/) const override {
        return std::max(longestFrame(MacFrame::kMaxSize, {}), MacFrame::kDataOverhead) -
               MacFrame::kDataOverhead;
    }
    void requireFit(std::size_t payloadSize, Access /*access*/,
                    std::vector<std::string> culprits) const override {
        requireFrameSize(payloadSize + MacFrame::kDataOverhead, MacFrame::kMaxSize, "IEEE 802.15.4",
                         culprits);
        radio().requireWithinDwellTime(payloadSize + MacFrame::kDataOverhead, {},
                                       std::move(culprits));
    }
    void start() override {
        UnslottedMac::start();
        requireSubBand(radio(), pan().commonChannel(), pan().path() + ".commonChannel");
    }

    std::string_view linkLayer() const override { return "ALOHA"; }
    Time cycle() const override { return 2 * airtime(MacFrame::kMaxSize); }
    void onWakersChanged() override {
        send<ListenRequest>(lower_, pan().commonChannel(), isKeptAwake() ? kEndOfTime / 2 : now());
    }
    std::size_t queueLength() const override { return queue_.size(); }
    void visitHeldItems(const ItemVisitor& visit) const override {
        for (const QueuedFrame& queued : queue_) queued.payload->visitItems(kBroadcast, visit);
    }

private:
    std::shared_ptr<const ListenPlan> plan() const override {
        const bool listens = isCoordinator() || isRelay() || needs().isSink ||
                             needs().receiveSlot || needs().listenInCap;
        return std::make_shared<ConstantPlan>(listens ? pan().commonChannel() : kNoChannel);
    }

    void onFrame(const Reception& reception) override {
        if (auto own = exactly<MacFrame>(reception.frame);
            own && own->type == MacFrame::Type::Data &&
            (own->destination != kBroadcast || heedsBroadcastOf(own->source)))
            send<DataIndication>(upper_, std::move(own));
    }

    const FrameQueue* queueTo(Address /*to*/) const override { return &queue_; }

    void onDataRequest(QueuedFrame queued) override {
        auto frame = makeFrame(queued.payload, address(), queued.destination);
        frame->sequence = sequence_++;
        queued.frame = frame;
        if (frame->size() > MacFrame::kMaxSize ||
            clearFrom(pan().commonChannel(), frame->size()) == kNever)
            confirm(queued, SendStatus::TooLarge);
        else if (enqueue(queue_, std::move(queued)) && !next_.running())
            transmit();
    }

    void transmit() {
        if (queue_.empty()) return;
        const std::size_t size = queue_.front().frame->size();
        if (const Time clear = clearFrom(pan().commonChannel(), size); clear > now()) {
            noteDutyCycleWait(clear - now());
            next_.setAt(clear);
            return;
        }
        Mac::transmit(queue_.front().frame, pan().commonChannel());
        confirm(queue_.pop(), SendStatus::Sent);
        // One tick more, so that the radio has ended this frame before it gets the next.
        next_.setAfter(airtime(size) + host().resolution());
    }

    void clear() override { dropAll(queue_, SendStatus::LinkDown); }

    FrameQueue queue_;
    std::uint8_t sequence_ = 0;
    Timer next_{host(), "next frame", [this] { transmit(); }};
};

LORAICN_COMPONENT(AlohaMac);

}  // namespace loraicn
