// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <ranges>

#include "core/mac/Mac.h"

namespace loraicn {

/// Listens all the time. It also catches what the plan that it takes the place of would have.
class ConstantPlan final : public ListenPlan {
public:
    explicit ConstantPlan(const PhyMode& mode, std::shared_ptr<const ListenPlan> also = {})
        : window_{{Time{0}, kNever}, mode.channel, false, mode.rate}, also_(std::move(also)) {}

    Window windowAt(Time /*time*/) const override { return window_; }
    bool catches(Hertz channel, Interval frame, const FrameRate& rate) const override {
        return window_.catches(channel, frame, rate) ||
               (also_ && also_->catches(channel, frame, rate));
    }
    Time listeningBefore(Time time) const override {
        return window_.channel == kNoChannel ? Time{0} : time;
    }

private:
    Window window_;
    std::shared_ptr<const ListenPlan> also_;
};

/// A MAC without DSME's periods. It takes every payload alike, whatever access was asked for.
class UnslottedMac : public Mac {
public:
    using Mac::Mac;

    void provide(const LinkNeeds& needs) override {
        if (needs.beaconNotices)
            throw ParameterError({"^.mapping.dataVia", "^.mapping.interestVia", "^.linkLayer"},
                                 R"("beacon" and "indirect" need DSME; use "cap" or "cfp")");
        if (needs.broadcasts && !canBroadcast())
            throw ParameterError({"^.mapping.interestAddressing", "^.mapping.dataAddressing",
                                  "^.mapping.forwardOverheard"},
                                 "a LoRaWAN gateway cannot broadcast, so faces must be "
                                 "\"unicast\", without forwardOverheard");
        join(needs, false);
    }
    bool hasRoom(Address to, Access /*access*/) const final {
        const FrameQueue* queue = queueTo(to);
        return queue == nullptr || queue->size() < queueCapacity_;
    }
    bool hasRoomFor(Address to, Access access, int priority, Time deadline) const final {
        return hasRoom(to, access) ||
               queueTo(to)->victimFor({to, priority, deadline, now()}, queuePolicy()) != nullptr;
    }
    Time expectedArrival(Address /*from*/, Address /*to*/, Access /*access*/, Time ready,
                         std::size_t turns) const override {
        return ready + (cycle() * (turns + 1));
    }
    /// The payloads that it has been handed while it had power.
    std::int64_t requests() const { return requests_; }
    /// What the software of both ends adds to each of them.
    virtual Time processingTime() const { return {}; }

    void start() override {
        if (!sensesChannel()) ledger().noteBlindAccess();
        configureCoordinators();
        setPlan();
    }
    void setPower(bool on) override {
        on_ = on;
        if (!on) clear();
        if (isChild()) send<AssociationNotice>(upper_, firstGateway(), on);
        setPlan();
    }
    void receive(Port port, MessagePtr message) final {
        if (const auto* reception = message->as<Reception>())
            on_ ? onFrame(*reception) : drop(*reception->frame, Loss::LinkDown, address());
        else if (auto* request = message->as<DataRequest>())
            onRequest(takeOn(*request));
        else if (const auto* result = message->as<CadResult>())
            onAssessment(result->busy);
        else
            Component::receive(port, std::move(message));
    }

protected:
    virtual std::shared_ptr<const ListenPlan> plan() const = 0;
    virtual void onFrame(const Reception& reception) = 0;
    virtual void onDataRequest(QueuedFrame queued) = 0;
    virtual bool sensesChannel() const { return false; }
    virtual void onAssessment(bool /*busy*/) {}
    /// The queue in which frames to a station wait, or null if none ever has.
    virtual const FrameQueue* queueTo(Address to) const = 0;
    /// Drops everything that waits.
    virtual void clear() = 0;

    bool isOn() const { return on_; }
    void setPlan() {
        send<PlanRequest>(lower_, on_ ? plan() : std::make_shared<ConstantPlan>(kNoChannel));
    }
    /// The most bytes up to `limit` that a frame may have within the dwell time.
    std::size_t longestFrame(std::size_t limit, DataRate rate) const {
        const Time dwell = radio().dwellTime(rate);
        if (dwell == kNever) return limit;
        const auto sizes = std::views::iota(std::size_t{1}, limit + 1);
        return std::ranges::partition_point(
                   sizes, [&](std::size_t size) { return airtime(size, rate) <= dwell; }) -
               sizes.begin();
    }

    /// False if the frame has been refused, and confirmed as such.
    bool enqueue(FrameQueue& queue, QueuedFrame queued) const {
        if (queued.payload->size() > capacityTo(queued.destination, {})) {
            confirm(queued, SendStatus::TooLarge);
            return false;
        }
        if (!makeRoom(queue, queue.size() >= queueCapacity_, queued)) return false;
        queue.insert(std::move(queued), queuePolicy());
        return true;
    }
    void dropAll(FrameQueue& queue, SendStatus status) const {
        while (!queue.empty()) confirm(queue.pop(), status);
    }

    std::shared_ptr<MacFrame> makeFrame(PayloadPtr payload, Address source,
                                        Address destination) const {
        auto frame = pool::makeShared<MacFrame>();
        frame->panId = pan().id();
        frame->source = source;
        frame->destination = destination;
        frame->payload = std::move(payload);
        return frame;
    }

    const std::size_t queueCapacity_ = parameters().integer("queueCapacity", 1);

private:
    void onRequest(QueuedFrame queued) {
        if (!on_) {
            confirm(queued, SendStatus::LinkDown);
            return;
        }
        ++requests_;
        onDataRequest(std::move(queued));
    }

    bool on_ = true;
    std::int64_t requests_ = 0;
};

}  // namespace loraicn
