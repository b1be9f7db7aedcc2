// SPDX-License-Identifier: MIT
#include "core/mapping/FaceMapping.h"

#include <typeindex>

#include "core/kernel/Exactly.h"
#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(FaceMapping);

namespace {

/// The types of the access policies at each network's nodes.
struct AccessPolicies {
    std::map<const void*, std::set<std::type_index>> atNodes;
};

}  // namespace

FaceMapping::FaceMapping(Host& host) : ItemCarrier(host) {}

BroadcastQueue& FaceMapping::broadcastQueue(Access access, PacketKind kind) {
    return broadcasts_
        .try_emplace({access, kind}, perBroadcast_.at(kind), backlog_.at(kind),
                     [this](const Item& item, Loss cause, bool isCrowdedOut) {
                         drop(item, cause);
                         if (isCrowdedOut) ledger().noteCrowdedOut(item);
                     })
        .first->second;
}

void FaceMapping::connect() {
    ItemCarrier::connect();
    mac_ = &peer<MacService>("macModule");
    mac_->setUser(*this);
    if (auto* policy = optionalPolicy<AccessPolicy>("accessPolicyModule")) accessPolicy_ = policy;
    if (auto* check = optionalPeer<NeighbourCheck>("securityModule");
        check != nullptr && check->checksNeighbours())
        neighbourCheck_ = check;
    provideNeeds();
}

void FaceMapping::configure() {
    rules_.check();
    if (!atGateway() && parameters().flag("isSink")) rules_.checkAtSink();
    hasPriorities_ = rules_.lowestPriority().has_value();
    hasPendingFrames_ = rules_.pendingSetting().has_value();
    const AccessPolicy& policy = *accessPolicy_;
    if (!atGateway())
        ledger().shared<AccessPolicies>().atNodes[mac_->network()].insert(typeid(policy));
    listOwnPrefix();
}

// A frame's handle is its destination. One that does not answer may be gone, so the Interests that
// were learned to go there are broadcast again.
void FaceMapping::onSent(SendHandle handle, SendStatus status) {
    if (const auto frame = unconfirmed_.find(handle); frame != unconfirmed_.end())
        unconfirmed_.erase(frame);
    if (status == SendStatus::NoAck) learned_.forget(static_cast<Address>(handle));
}

void FaceMapping::declare(const Declaration& declaration) {
    rules_.declare(declaration);
    // Most declarations come before this module connects, and are provided for together.
    if (mac_ != nullptr) provideNeeds();
}

void FaceMapping::provideNeeds() {
    LinkNeeds needs;
    if (!atGateway())
        needs = parameters().flag("isSink") ? rules_.sinkNeeds(*accessPolicy_)
                                            : rules_.nodeNeeds(*accessPolicy_);
    needs.beaconNotices = atGateway() && rules_.usesBeacons();
    needs.broadcasts = atGateway() && rules_.addressesAll();
    needs.pendingFrames = rules_.pendingSetting().has_value();
    mac_->provide(needs);
}

void FaceMapping::requirePendingFrames() const {
    const std::optional<std::string> setting = rules_.pendingSetting();
    if (!setting) return;
    if (const std::string why = mac_->whyNoPendingFrames(); !why.empty())
        throw ParameterError({*setting}, "packets are to go as pending frames, but " + why);
}

void FaceMapping::describeLink() {
    const bool relays = atGateway() || !descendants_.empty() || rules_.forwardsOverheard();
    send<LinkMessage>(forwarder_, LinkTraits{.kind = LinkTraits::Kind::Radio,
                                             .relaysOverheard = relays,
                                             .slow = this,
                                             .isOfARelay = !atGateway() && !descendants_.empty()});
}

void FaceMapping::start() {
    requirePendingFrames();
    describeLink();
    routeToDescendants();
    if (atGateway()) {
        const AccessPolicy& policy = *accessPolicy_;
        const auto& atNodes = ledger().shared<AccessPolicies>().atNodes[mac_->network()];
        if (policy.mayUse(Access::Cap, Access::Cfp, true) &&
            atNodes != std::set<std::type_index>{typeid(policy)})
            host().warn(
                "a gateway's accessPolicy may send in the CAP, but nodes without that policy do "
                "not listen there; set it with **.accessPolicy.typename");
        if (mac_->isInTree()) return;
        for (const Address node : mac_->firstNodes()) routeVia(node, true);
        return;
    }
    if (mac_->firstGateway() != kNoAddress) routeVia(mac_->firstGateway(), true);
    if (rules_.forwardsOverheard())
        send<RouteMessage>(forwarder_, Advert{.prefix = {}, .neighbour = kBroadcast, .cost = 1});
}

void FaceMapping::setPower(bool on) {
    on_ = on;
    learned_ = {};
    fragmentation_.clear();
    for (auto& [key, queue] : broadcasts_) queue.clear();
}

void FaceMapping::finish() {
    if (!atGateway()) emit(signal("wakeUps"), wakeUps_);
    // Only stations outside the model send any, so a simulation has no such result.
    if (unreadable_ > 0)
        host().recordScalar("packetsUnreadable", static_cast<double>(unreadable_), "");
}

std::size_t FaceMapping::framesFor(const Packet& packet, Access access) const {
    if (!mayFragment(packet)) return 1;
    const std::size_t size = payloadOf({packet, {}})->size();
    const std::size_t capacity = std::max(mac_->capacity(access), FragmentPayload::kHeaderSize + 1);
    return size <= capacity ? 1 : 1 + ((size - 1) / (capacity - FragmentPayload::kHeaderSize));
}

void FaceMapping::requireFit(const Packet& packet, std::vector<std::string> culprits) const {
    requireFit(packet, {}, std::move(culprits));
}

void FaceMapping::requireFit(const Packet& packet, const Tags& tags,
                             std::vector<std::string> culprits) const {
    const Access access = accessFor(packet, tags);
    std::size_t size = payloadOf({packet, {}, kNoAddress, tags})->size();
    if (MappingRules::waitsForBeacon(access)) {
        size = encodeAggregate({packet}).size();
    } else if (fragments_ && size > mac_->capacity(access)) {
        const std::size_t room =
            std::max(mac_->capacity(access), MacFrame::kMaxSize - MacFrame::kDataOverhead);
        if (size > FragmentPayload::kMaxCount * (room - FragmentPayload::kHeaderSize))
            throw ParameterError(std::move(culprits), text("a packet of ", size,
                                                           " bytes needs more than 255 fragments"));
        size = FragmentPayload::kHeaderSize +
               ((size + FragmentPayload::kMaxCount - 1) / FragmentPayload::kMaxCount);
    }
    mac_->requireFit(size, access, std::move(culprits));
}

std::shared_ptr<PacketPayload> FaceMapping::payloadOf(FaceMessage&& message) const {
    auto payload = pool::makeShared<PacketPayload>(std::move(message.packet), message.item,
                                                   message.neighbour, message.tags.hops + 1);
    if (message.tags.foreignSize > 0)
        payload->standFor(message.tags.foreignSize);
    else if (!mac_->carriesNames() && !isForeign(payload->packet))
        payload->standFor(applicationSizeOf(payload->packet));
    else if (compresses_)
        payload->compress();
    return payload;
}

void FaceMapping::receive(Port port, MessagePtr message) {
    if (auto* packet = message->as<FaceMessage>())
        onPacket(*packet);
    else if (const auto* indication = message->as<DataIndication>())
        onFrame(*indication->frame);
    else if (message->as<BeaconNotice>() != nullptr)
        onBeaconNotice();
    else if (const auto* notice = message->as<AssociationNotice>())
        routeVia(notice->neighbour, notice->associated, notice->isHandedOver);
    else if (message->as<SubtreeNotice>() != nullptr)
        onSubtreeNotice();
    else
        Component::receive(port, std::move(message));
}

class FaceMapping::Choice final : public AccessChoice {
public:
    Choice(const FaceMapping& mapping, const FaceMessage& message, Access preset, Time deadline)
        : mapping_(mapping), message_(message), preset_(preset), deadline_(deadline) {}

    const Packet& packet() const override { return message_.packet; }
    Access preset() const override { return preset_; }
    Time timeLeft() const override {
        return deadline_ == kNever ? kNever : deadline_ - mapping_.now();
    }

    Time delayBy(Access access) const override {
        const MacService& mac = *mapping_.mac_;
        if (!mac.hasRoom(message_.neighbour, access)) return kNever;
        const std::size_t turns = mapping_.framesFor(message_.packet, access) - 1;
        return mac.expectedArrival(mac.address(), message_.neighbour, access, mapping_.now(),
                                   turns) -
               mapping_.now();
    }

private:
    const FaceMapping& mapping_;
    const FaceMessage& message_;
    Access preset_;
    Time deadline_;
};

Access FaceMapping::chooseAccess(const FaceMessage& message, Access preset, Time deadline) {
    const Access chosen = accessPolicy_->choose(Choice(*this, message, preset, deadline), rng());
    if (chosen != preset && (MappingRules::needsBeacons(chosen) ||
                             !accessPolicy_->mayUse(chosen, preset, deadline != kNever)))
        coldly([&] {
            throw std::logic_error(
                text("the access policy ", parameters().string("accessPolicyModule"), " of ",
                     path(), " chose a way that its mayUse() rules out, so nobody listens there"));
        });
    return chosen;
}

void FaceMapping::onPacket(FaceMessage& message) {
    air_.sent(message.packet, message.item);
    const Declaration& rules = rules_.rulesFor(nameOf(message.packet));
    Access access = message.tags.control ? controlAccess()
                                         : MappingRules::accessFor(message.packet, rules,
                                                                   goesDown(message.neighbour));
    if (MappingRules::waitsForBeacon(access) && isForeign(message.packet) &&
        encodeAggregate({message.packet}).size() > mac_->capacity(access))
        access = Access::Cap;
    if (MappingRules::waitsForBeacon(access) && on_ && mac_->noticesBeacons()) {
        broadcastQueue(access, static_cast<PacketKind>(message.packet.index())).add(message);
        return;
    }
    const Address destination = destinationOf(message);
    const Time deadline =
        message.item.tracked() ? after(message.item.created, rules.deadline) : kNever;
    if (destination != kBroadcast) {
        message.neighbour = destination;
        if (accessPolicy_ != &fixedAccess_ && !message.tags.control && on_ &&
            access != Access::Pending)
            access = chooseAccess(message, access, deadline);
    } else if (access == Access::Pending) {
        access = Access::Cap;
    }
    const bool fragments = mayFragment(message.packet) ||
                           (message.tags.control && concernsFurtherPrefix(nameOf(message.packet)));
    auto request =
        std::make_unique<DataRequest>(payloadOf(std::move(message)), destination, access);
    request->handle = destination;
    request->priority = rules.priority;
    request->deadline = deadline;
    if (fragments && request->payload->size() > mac_->capacityTo(destination, access))
        sendInPieces(*request);
    else
        toMac(std::move(request));
}

void FaceMapping::toMac(std::unique_ptr<DataRequest> request) {
    if (hasPriorities_ || hasPendingFrames_) unconfirmed_.insert(request->destination);
    host().send(lower_, std::move(request));
}

// A queue takes all of a packet's fragments, or none.
void FaceMapping::sendInPieces(const DataRequest& whole) {
    const auto pieces =
        fragmentation_.split(std::static_pointer_cast<const PacketPayload>(whole.payload),
                             mac_->capacityTo(whole.destination, whole.access));
    if (pieces.empty() ||
        !mac_->hasRoomFor(whole.destination, whole.access, whole.priority, whole.deadline)) {
        drop(*whole.payload, pieces.empty() ? Loss::TooLarge : Loss::QueueFull);
        return;
    }
    for (const PayloadPtr& piece : pieces) {
        auto request = std::make_unique<DataRequest>(whole);
        request->payload = piece;
        request->admitted = true;
        toMac(std::move(request));
    }
}

Address FaceMapping::destinationOf(const FaceMessage& message) const {
    const auto addressing = rules_.addressingFor(message.packet);
    if (addressing == MappingRules::Addressing::Unicast || message.tags.control)
        return message.neighbour;
    const auto* interest = std::get_if<Interest>(&message.packet);
    const auto known = interest != nullptr && addressing == MappingRules::Addressing::Learned
                           ? learned_.holderOf(*interest)
                           : std::nullopt;
    if (!known) return kBroadcast;
    // Another node may have answered from its cache, but only the gateway can be relied on, unless
    // this node is itself a step on the way that another station has learned.
    const bool prefersGateway = !goesDown(message.neighbour) && message.neighbour != kBroadcast &&
                                !learned_.isRelaying(*interest);
    return prefersGateway ? message.neighbour : *known;
}

void FaceMapping::onFrame(const MacFrame& frame) {
    if (now() >= measuredFrom_) ++wakeUps_;
    if (const auto* single = exactly<PacketPayload>(frame.payload.get())) {
        passUp(single->packet, single->itemAt(addresseeOf(frame)), frame, single->hops);
        return;
    }
    if (const auto* piece = exactly<FragmentPayload>(frame.payload.get())) {
        onFragment(*piece, frame);
        return;
    }
    const auto* aggregate = exactly<AggregatePayload>(frame.payload.get());
    if (aggregate == nullptr) {
        noteUnreadable(frame.source);
        return;
    }
    // Each relay passes on to its children what its parent has broadcast.
    if (mac_->isInTree() && frame.source != parent_) return;
    for (std::size_t i = 0; i < aggregate->packets.size(); ++i) {
        Item own;
        for (const auto& [station, item] : aggregate->audiences[i])
            if (station == mac_->address()) own = item;
        passUp(aggregate->packets[i], own, frame, 1);
    }
}

void FaceMapping::onFragment(const FragmentPayload& piece, const MacFrame& frame) {
    const Item item = piece.whole ? piece.whole->itemAt(addresseeOf(frame)) : Item{};
    std::optional<Packet> packet;
    try {
        packet = fragmentation_.add(frame.source, piece, item);
    } catch (const DecodeError&) {
        noteUnreadable(frame.source);
    }
    if (packet) passUp(*packet, item, frame, piece.whole ? piece.whole->hops : 1);
}

void FaceMapping::noteUnreadable(Address source) {
    log("cannot read a packet from station ", source);
    ++unreadable_;
}

void FaceMapping::passUp(const Packet& packet, const Item& item, const MacFrame& frame, int hops) {
    air_.received(packet, item);
    if (rules_.learns()) learned_.hear(packet, frame.source, frame.destination == kBroadcast);
    Tags tags{.broadcast = frame.destination == kBroadcast, .hops = hops};
    if (isChild(frame.source) && !atGateway()) {
        tags.onwardsTo = parent_;
        tags.unsolicited =
            std::holds_alternative<Data>(packet) && rules_.rulesFor(nameOf(packet)).pushes;
    }
    if (neighbourCheck_ == nullptr)
        return send<FaceMessage>(forwarder_, packet, item, frame.source, tags);
    neighbourCheck_->check({packet, item, frame.source, tags}, [this](FaceMessage&& message) {
        send<FaceMessage>(forwarder_, std::move(message));
    });
}

// A beacon has room for one payload and announces one broadcast. Interests and Data that want
// the same of the two take turns.
void FaceMapping::onBeaconNotice() {
    std::array turns{kInterestKind, kDataKind};
    if (std::exchange(dataGoesFirst_, !dataGoesFirst_)) std::swap(turns[0], turns[1]);
    std::set<Access> taken;
    for (const PacketKind kind : turns)
        for (auto& [key, queue] : broadcasts_) {
            const Access access = key.first;
            if (key.second != kind || queue.length() == 0 || taken.contains(access)) continue;
            if (auto broadcast = queue.takeBroadcast(mac_->capacity(access))) {
                emit(broadcastSignal_, broadcast->packets.size());
                auto request =
                    std::make_unique<DataRequest>(std::move(broadcast), kBroadcast, access);
                request->handle = kBroadcast;
                toMac(std::move(request));
                taken.insert(access);
            }
        }
}

void FaceMapping::onSubtreeNotice() {
    routeToDescendants();
    if (mac_->noticesBeacons()) return;
    for (auto& [key, queue] : broadcasts_) queue.clear();
}

void FaceMapping::visitHeldItems(const ItemVisitor& visit) const {
    for (const auto& [key, queue] : broadcasts_) queue.visitItems(visit);
}

std::string FaceMapping::label() const {
    std::size_t waiting = 0;
    for (const auto& [key, queue] : broadcasts_) waiting += queue.length();
    return waiting == 0 ? "" : text(waiting, " wait for the beacon");
}

}  // namespace loraicn
