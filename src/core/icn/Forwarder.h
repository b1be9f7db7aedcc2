// SPDX-License-Identifier: MIT
#pragma once

#include <vector>

#include "core/icn/Admission.h"
#include "core/icn/ContentStore.h"
#include "core/icn/DeadNonceList.h"
#include "core/icn/HopCounter.h"
#include "core/icn/Strategy.h"
#include "core/items/ItemHandler.h"
#include "core/kernel/Level.h"

namespace loraicn {

/// An NDN forwarder. It keeps the tables and has one method for each pipeline; where a packet goes
/// is for its Strategy to decide.
class Forwarder : public ItemCarrier {
public:
    using ItemCarrier::ItemCarrier;

    void connect() override;
    void receive(Port port, MessagePtr message) override;
    void setPower(bool on) override;
    void finish() override;
    void visitHeldItems(const ItemVisitor& visit) const override { pit_.visitTimedItems(visit); }
    void forgetItems(const ItemPredicate& isOver) override;
    bool busy() const override { return pit_.hasTimedEntries(); }
    std::string label() const override;
    void describe(Fields& fields) const override;

private:
    using Subject = Forwarding::Subject;

    void onPacket(Port port, const FaceMessage& message);

    // In InterestPipelines.cc and DataPipelines.cc.
    void onInterest(const Arrival& from, const Interest& interest);
    void onPendingInterest(const Arrival& from, const Interest& interest, const Name& key,
                           Pit::Entry& entry);
    void onNewInterest(const Arrival& from, const Interest& interest, const Name& key);
    void onData(const Arrival& from, const Data& data);
    void onUnsolicitedData(const Arrival& from, const Data& data);
    void onKeptData(const Arrival& from, const Data& data);
    void onPush(const Arrival& from, const Packet& packet);
    void onNack(const Arrival& from, const Nack& nack);
    void onRetransmissionDue(const Name& key);
    void onExpiry(const Name& key);

    // What only packets from outside the model need, in ForeignPipelines.cc.
    void onForeignInterest(const Arrival& from, Interest interest);
    void onPendingForeignInterest(const Arrival& from, const Interest& interest, const Name& key,
                                  Pit::Entry& entry);
    bool satisfyOtherKeys(const Arrival& from, const Data& data);
    bool staysLocal(const Name& name, const Foreign& foreign, Face from) const;
    static Time foreignLifetime(Time own, const LinkTraits& upstream);
    void refuseOutOfScope(const Arrival& from, const char* kind, const Name& name) const;

    /// Calls one trigger of the strategy, and checks the actions that it takes.
    template <class Trigger>
    Forwarding decide(Subject subject, const Name& name, const Arrival& from,
                      const Pit::Entry* entry, bool local, const Trigger& trigger) {
        chosen_.clear();
        Forwarding decision(subject, name, from, entry, routing_, rng(), chosen_);
        decision.staysLocal_ = local;
        trigger(decision);
        check(decision);
        if (local)
            std::erase_if(chosen_,
                          [&](Face face) { return !leadsTo(face, LinkTraits::Kind::Application); });
        return decision;
    }
    void check(const Forwarding& decision) const;

    void startAttempt(const Interest& interest, const Name& key, const Item& item,
                      Pit::Entry& entry, std::span<const Face> upstreams);
    void sendInterest(const Interest& interest, const Item& item, Pit::Entry& entry,
                      std::span<const Face> upstreams);
    Time lifetimeOf(const Pit::Entry& entry, std::span<const Face> upstreams) const;
    void awaitRetransmission(const Name& key, Pit::Entry& entry);
    void reject(const Name& key, const char* cause, Nack::Reason reason = Nack::Reason::NoRoute);
    void abandon(const Name& key, Loss cause);
    Loss causeOfNoRoute(const Arrival& from) const;
    bool makeRoomInPit();
    const Pit::Entry* release(const Name& key);
    void keep(const Data& data, Time awaitedUntil = {});
    void emptyStore();
    /// The packet that has just arrived goes on in its own message, and is copied only for further
    /// faces. It stays readable meanwhile, because no receiver runs before this event is over.
    template <class Kind>
    void sendTo(Face face, const Kind& packet, const Item& item, const Tags& tags = {}) {
        dispatch(face,
                 arrived_ && isIn(*arrived_, packet) ? std::move(arrived_)
                                                     : std::make_unique<FaceMessage>(packet, item),
                 item, tags);
    }
    static bool isIn(const FaceMessage& message, const Packet& packet) {
        return &message.packet == &packet;
    }
    template <class Kind>
    static bool isIn(const FaceMessage& message, const Kind& packet) {
        return std::get_if<Kind>(&message.packet) == &packet;
    }
    void dispatch(Face face, std::unique_ptr<FaceMessage> message, const Item& item,
                  const Tags& tags) const;
    void logDrop(const Item& item, const char* kind, const Name& name, const char* reason) const {
        logAbout(item, "drops the ", kind, " for ", name, ": ", reason);
    }
    bool leadsTo(Face face, LinkTraits::Kind kind) const {
        return routing_.link(face.port).kind == kind;
    }

    const Time pitLifetime_ = parameters().period("pitLifetime");
    const bool honourLifetime_ = parameters().flag("honourLifetime");
    const bool forwardRetransmissions_ = parameters().flag("forwardRetransmissions");
    const int hopRetransmissions_ = parameters().integer("hopRetransmissions");
    const Time hopRetransmitAfter_ = parameters().period("hopRetransmitAfter");
    const int pitCapacity_ = parameters().integer("pitCapacity", -1);
    const bool overwrites_ =
        parameters().choice<bool>("pitOverflow", {{"drop", false}, {"overwrite", true}});
    const bool acceptUnsolicited_ = parameters().flag("acceptUnsolicited");
    const std::size_t cacheCapacity_ = parameters().integer("cacheCapacity");
    const Signal cacheHitSignal_ = signal("cacheHit");
    const Signal aggregatedSignal_ = signal("interestAggregated");
    const Signal expiredSignal_ = signal("interestExpired");
    Level pitSize_{host(), "pitSize"};
    const HopCounter wires_{host(), "wire"};

    BestRoute defaultStrategy_;
    const std::unique_ptr<Admission> defaultAdmission_ = makeAdmission(parameters());
    Strategy* strategy_ = &defaultStrategy_;
    Admission* admission_ = defaultAdmission_.get();
    ReplacementPolicy* replacementPolicy_ = nullptr;  ///< If null, `replacement` names the policy.

    Routing routing_{host()};
    Pit pit_{host(), [this](const Name& name) { onExpiry(name); },
             [this](const Name& name) { onRetransmissionDue(name); }};
    ContentStore store_{cacheCapacity_, makeReplacement(parameters(), rng())};
    DeadNonceList relayed_{256};            ///< Of overheard Interests that went on the air again.
    DeadNonceList forked_{4096};            ///< Of Interests that went to several upstreams.
    std::vector<Face> chosen_;              ///< By the strategy, in its latest decision.
    bool hasSeenForeign_ = false;           ///< Until then, every PIT entry's key is its name.
    std::unique_ptr<FaceMessage> arrived_;  ///< While it is handled, and until it is sent on.
    bool on_ = true;
    bool lackedRoomToKeep_ = false;
};

}  // namespace loraicn
