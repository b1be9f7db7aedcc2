// SPDX-License-Identifier: MIT
#pragma once

#include <set>
#include "core/flows/LinkService.h"
#include "core/icn/HopCounter.h"
#include "core/items/ItemHandler.h"
#include "core/mapping/BroadcastQueue.h"
#include "core/mapping/Fragmentation.h"
#include "core/mapping/LearnedFaces.h"
#include "core/mapping/MappingRules.h"
#include "core/mapping/NeighbourCheck.h"

namespace loraicn {

/// Maps a forwarder's faces onto the DSME MAC: one face per neighbour, and a way onto the air for
/// each kind of packet.
class FaceMapping : public ItemCarrier, public LinkService, public SlowLink, public MacUser {
public:
    explicit FaceMapping(Host& host);

    void requireFit(const Packet& packet, std::vector<std::string> culprits) const override;
    void requireFit(const Packet& packet, const Tags& tags,
                    std::vector<std::string> culprits) const;

    /// At the gateway: by when a node's Data should be here, if this Interest is sent now.
    /// `lastReply` is when its Data for the Interest before is expected.
    Time expectedReply(const Interest& interest, Address node, Time lastReply) const;

    /// The cycles by which the MAC's retries may delay that Interest, or else that Data.
    int retryCycles(const Interest& interest) const;

    /// When that Data may be here already, if the access policy or its priority lets it overtake.
    Time earliestReply(const Interest& interest, Address node) const;

    /// Whether frames for a node, which are pending or which more urgent ones may have overtaken,
    /// still wait in the MAC.
    bool holdsOvertakenFrames(Address node) const { return unconfirmed_.contains(node); }

    /// By when the rest of a packet should be here, if a node is sending its fragments.
    std::optional<Time> expectedRest(const Name& name, Address node) const;
    Time answerTime(const Interest& interest, Address neighbour) const override;
    Name ownPrefix() const { return parameters().parsed("prefix", Name::fromUri); }
    bool usesBeacons() const { return rules_.usesBeacons(); }
    bool addressesAll() const { return rules_.addressesAll(); }
    bool isAllUnicast() const {
        return rules_.addressingFor(Interest{}) == MappingRules::Addressing::Unicast &&
               rules_.addressingFor(Data{}) == MappingRules::Addressing::Unicast;
    }
    bool pushes() const { return rules_.pushes(); }
    bool isInTree() const { return mac_->isInTree(); }
    bool atGateway() const { return mac_->isCoordinator(); }

    /// The prefix that the study gives to a station of this network, or null if it has none such.
    const Name* listedPrefixOf(Address station) const;
    bool isListed(Address station) const { return listedPrefixOf(station) != nullptr; }

    bool hasMuted(Address node) const { return mac_->hasMuted(node); }

    /// The time after which every link has had its turn.
    Time cycle() const { return mac_->cycle(); }

    /// At a node: by when the gateway's answer to a control packet should be here, if each of the
    /// two has so many `extraBytes` beyond one frame.
    Time expectedControlReply(Address gateway, std::size_t extraBytes = 0) const;

    /// A step that a node takes only once, such as its first registration, is over.
    void noteStartUp() { mac_->noteStartUp(); }

    void declare(const Declaration& declaration) override;
    void stayAwake(const void* caller, bool awake) override { mac_->stayAwake(caller, awake); }
    bool canBroadcast() const override { return mac_->canBroadcast(); }
    void joinMulticast(const void* caller, bool joins) override {
        mac_->joinMulticast(caller, joins);
    }
    Time multicastSpacing(const Packet& packet,
                          const std::vector<std::string>& culprits) const override {
        return mac_->multicastSpacing(payloadOf({packet, {}})->size(), culprits);
    }

    void connect() override;
    void configure() override;
    void onSent(SendHandle handle, SendStatus status) override;
    void setPower(bool on) override;
    void finish() override;
    void start() override;
    void receive(Port port, MessagePtr message) override;
    void visitHeldItems(const ItemVisitor& visit) const override;
    std::string label() const override;

private:
    class Choice;

    void provideNeeds();
    void requirePendingFrames() const;
    Access chooseAccess(const FaceMessage& message, Access preset, Time deadline);
    BroadcastQueue& broadcastQueue(Access access, PacketKind kind);
    /// Whether a packet for a neighbour moves away from the root, as all of a gateway's do.
    bool goesDown(Address neighbour) const { return atGateway() || isChild(neighbour); }
    bool isChild(Address neighbour) const {
        return std::ranges::binary_search(descendants_, Descendant{neighbour, neighbour});
    }
    Access controlAccess() const { return mac_->isInTree() ? Access::Cfp : Access::Cap; }
    Access accessFor(const Packet& packet, const Tags& tags) const {
        return tags.control
                   ? controlAccess()
                   : MappingRules::accessFor(packet, rules_.rulesFor(nameOf(packet)), atGateway());
    }
    std::shared_ptr<PacketPayload> payloadOf(FaceMessage&& message) const;
    /// An application outside the model cannot know the size of a frame.
    bool mayFragment(const Packet& packet) const { return fragments_ || isForeign(packet); }
    std::size_t framesFor(const Packet& packet, Access access) const;
    void onPacket(FaceMessage& message);
    Address destinationOf(const FaceMessage& message) const;
    void toMac(std::unique_ptr<DataRequest> request);
    void sendInPieces(const DataRequest& whole);
    /// A LoRaWAN device goes on naming its first gateway after another has taken that one's place.
    Address addresseeOf(const MacFrame& frame) const {
        return frame.destination == kBroadcast ? mac_->address() : frame.destination;
    }
    void onFrame(const MacFrame& frame);
    void onFragment(const FragmentPayload& piece, const MacFrame& frame);
    void noteUnreadable(Address source);
    void passUp(const Packet& packet, const Item& item, const MacFrame& frame, int hops);
    void onBeaconNotice();
    void routeVia(Address neighbour, bool associated, bool isHandedOver = false);
    void routeDirectly();
    void routeToDescendants();
    void onSubtreeNotice();
    void listOwnPrefix();
    void describeLink();

    MappingRules rules_{parameters()};
    const Port forwarder_ = port("face");
    const Port lower_ = port("lowerLayer");
    const Signal broadcastSignal_ = signal("broadcastPackets");
    MacService* mac_ = nullptr;
    FixedAccess fixedAccess_;
    AccessPolicy* accessPolicy_ = &fixedAccess_;

    /// What waits for a beacon, by way and kind. Few stations need any, so each is made on demand.
    std::map<std::pair<Access, PacketKind>, BroadcastQueue> broadcasts_;
    const std::array<int, 2> perBroadcast_{parameters().integer("interestsPerBroadcast", 1),
                                           parameters().integer("dataPerBroadcast", 1)};
    const std::array<int, 2> backlog_{parameters().integer("interestBacklog"),
                                      parameters().integer("dataBacklog")};
    bool dataGoesFirst_ = false;
    const bool compresses_ = parameters().flag("compression");
    const bool fragments_ = parameters().flag("fragmentation");
    Fragmentation fragmentation_{host(), [this](const Item& item, Loss cause) {
                                     cause == Loss::Expired ? ledger().noteTimeout(item)
                                                            : drop(item, cause);
                                 }};
    const HopCounter air_{host(), "radio"};
    LearnedFaces learned_;
    Address parent_ = kNoAddress;
    std::vector<Descendant> descendants_;  ///< Ascending; only in a tree.
    std::multiset<Address>
        unconfirmed_;  ///< The destinations of frames; kept only if they may linger.
    bool hasPriorities_ = false;
    bool hasPendingFrames_ = false;
    NeighbourCheck* neighbourCheck_ = nullptr;
    const Time measuredFrom_ = host().warmupPeriod();
    std::int64_t wakeUps_ = 0;
    std::int64_t unreadable_ = 0;
    bool on_ = true;
};

}  // namespace loraicn
