// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <unordered_map>

#include "core/convergence/Convergence.h"
#include "core/kernel/ByAddress.h"
#include "core/kernel/Deadlines.h"

namespace loraicn {

/// Keeps the nodes' registrations, shields the nodes from repeated Interests, answers with WAIT,
/// and takes custody of their Data.
class GatewayConvergence : public Convergence {
public:
    using Convergence::Convergence;

    void start() override;
    void setPower(bool /*on*/) override {
        while (!trustsLink_ && !registrations_.empty()) unregister(registrations_.begin()->first);
    }
    void finish() override;
    bool busy() const override { return !retrievals_.empty(); }
    std::string label() const override { return text(registrations_.size(), " registered"); }
    void describe(Fields& fields) const override;

private:
    enum class Wait : std::uint8_t { None, Fixed, Estimated };
    struct Registration {
        Name prefix;
        Deadlines<Address>::Handle expiry;
        Time lastReply{};         ///< When the answer to the latest Interest is expected.
        bool isPresumed = false;  ///< From the node's association, and not from its own request.
        Time answeredAt{};        ///< When the node last answered,
        Time answeredUpTo{};      ///< and when the latest Interest that it has answered was sent.
    };
    /// A node, and a prefix that an application has registered there.
    using Further = std::pair<Address, Name>;
    /// An Interest that has gone to a node, by its key.
    struct Retrieval {
        Address node = kNoAddress;
        std::uint32_t nonce = 0;
        Time expected{};
        Deadlines<Name>::Handle expiry;
        bool extended = false;
        Time earliest = kNever;  ///< The first WAIT ends then, if that is sooner.
        bool isForeign = false;
        Time askedAt{};
        Time retryTime{};  ///< What the MAC's retries may add to the wait for one frame.
        Time retriedUntil{};
        int extensionsLeft = 8;  ///< Of a foreign one, while fragments come from its node.
        std::optional<Packet> refusal = {};  ///< Of a foreign one, until its consumer asks again.
    };

    Time lifetime() const override;
    void onRoute(const Advert& advert) override;
    void fromForwarder(FaceMessage& message) override;
    void fromLink(FaceMessage& message) override;

    void retrieve(const FaceMessage& message, const Name& key);
    void allowForRetries(Retrieval& retrieval, const Name& key);
    void extend(Retrieval& retrieval, const Interest& interest, const Name& key);
    void expireAt(Retrieval& retrieval, const Name& key, Time time);
    bool takeAnswer(FaceMessage& message, const Name& key);

    void onRegistration(const Interest& interest, Address node);
    bool hasRoomFor(Address node) const;
    /// Frees the prefix for this node, unless another has a better right to one that it overlaps.
    bool claim(const Name& prefix, Address node);
    bool changeFurther(const Name& request, Address node);
    void removeFurther(const Further& further);
    bool overlapsAnother(const Name& prefix, Address node) const;
    void route(const Name& prefix, Address node) const;
    void enrol(Address node, const Name& prefix, Time until);
    void unregister(Address node);
    bool owns(Address node, const Name& name) const;
    bool isEcho(const Interest& interest) const;

    const Name announcedPrefix_ = parameters().parsed("announcedPrefix", Name::fromUri);
    const bool trustsLink_ = parameters().flag("registerOnAssociation");
    const Time registrationLifetime_ = parameters().period("registrationLifetime");
    const double lifetimePerNode_ = parameters().real("lifetimePerNode", 0, 1e4);
    const Wait wait_ = parameters().choice<Wait>(
        "wait", {{"none", Wait::None}, {"fixed", Wait::Fixed}, {"estimated", Wait::Estimated}});
    const Time fixedWait_ = fromSeconds(parameters().real("fixedWait", 1e-3, 1e6));
    const Signal registrationSignal_ = signal("registration");
    const Signal expiredSignal_ = signal("registrationExpired");
    const Signal refusedSignal_ = signal("packetRefused");
    const Signal custodySignal_ = signal("custodyTaken");
    const Signal waitSignal_ = signal("waitSent");

    Time minimumLifetime_{};
    std::map<Address, Registration> registrations_;
    ByAddress<Registration*> registered_;  ///< The same, for the way of a packet.
    std::map<Further, Deadlines<Further>::Handle> further_;
    std::unordered_map<Name, Retrieval> retrievals_;
    bool hasSeenForeign_ = false;  ///< Until then, every retrieval's key is its name.
    Deadlines<Address> registrationExpiries_{host(), "registration expiry", [this](Address node) {
                                                 registrations_.at(node).expiry.reset();
                                                 emit(expiredSignal_);
                                                 unregister(node);
                                             }};
    Deadlines<Further> furtherExpiries_{host(), "prefix expiry", [this](const Further& further) {
                                            further_.at(further).reset();
                                            removeFurther(further);
                                        }};
    Deadlines<Name> retrievalExpiries_{host(), "retrieval expiry",
                                       [this](const Name& name) { retrievals_.erase(name); }};
};

}  // namespace loraicn
