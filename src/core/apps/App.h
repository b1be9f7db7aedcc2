// SPDX-License-Identifier: MIT
#pragma once

#include <string>
#include <vector>

#include "core/flows/FlowEnd.h"
#include "core/icn/Face.h"
#include "core/items/ItemHandler.h"

namespace loraicn {

/// An application on one face of a forwarder. It ignores what it does not override, and refuses
/// Interests.
class App : public ItemHandler {
public:
    using ItemHandler::ItemHandler;

    void connect() override;
    void receive(Port port, MessagePtr message) final;

protected:
    virtual void onInterest(const Interest& interest, const Item& item);
    virtual void onData(const Data& /*data*/, const Item& item) { drop(item, Loss::NoRoute); }
    virtual void onIndication(const Indication& /*indication*/, const Item& item) {
        drop(item, Loss::NoRoute);
    }
    virtual void onNack(const Nack& /*nack*/) {}

    /// `packet` is a Packet or one of its kinds.
    template <class Kind = Packet>
    void put(Kind&& packet, const Item& item, Tags tags = {}) const {
        tags.selfProtected = protectsItself();
        auto message =
            std::make_unique<FaceMessage>(std::forward<Kind>(packet), item, kNoAddress, tags);
        if (item.id > claimed_ && item.created == now()) claim(item, nameOf(message->packet));
        host().send(face_, std::move(message));
    }

    /// Books a new item to this application's flow, and to its node: this station, or the one that
    /// has the name. put() does so for an item that it sends at once.
    void claim(const Item& item, const Name& name) const;

    /// The item of a packet that a node has sent unasked. If the node is outside the run, this
    /// starts one, and books it by the name.
    Item adopt(const Item& item, const Name& name) const;

    /// Its flow's end at this station, or null if it belongs to no flow. From connect() on.
    const FlowEnd* flow() const { return inFlow_ ? station_ : nullptr; }

    /// The prefixes in a parameter or, if that is empty, those of the nodes of its flow.
    std::vector<Name> prefixesToAsk(const std::string& parameter) const;

    /// Has the nodes under those prefixes listen for its Interests. Call it from connect().
    void announceInterestsFor(const std::string& parameter) const;

    /// Whether a name belongs to a flow that has applications of its own.
    bool isOfAnotherFlow(const Name& name) const;

    /// The size of the next payload: what `itemSize` draws, or else `fixed`.
    std::size_t drawSize(std::size_t fixed) const;

    /// The largest size that is to be expected, for requireFit().
    std::size_t largestSize(std::size_t fixed) const;

    /// Whether its packets pass the station's Security unsigned.
    virtual bool protectsItself() const { return false; }
    /// Asks the forwarder for the packets under a prefix.
    void serve(Name prefix, bool announced = true) const {
        send<RouteMessage>(face_, Advert{.prefix = std::move(prefix), .announced = announced});
    }
    /// Asks the forwarder for the Data, or else only the indications, that nodes send unasked
    /// under a prefix. The root stands for the nodes of its flow.
    void collect(const Name& prefix, bool takesPush) const;

    /// Asks the forwarder for the Data under a prefix that the station hears as a broadcast.
    void overhear(Name prefix) const {
        send<RouteMessage>(
            face_, Advert{.prefix = std::move(prefix), .announced = false, .takesBroadcast = true});
    }

    /// Refuses, during start(), a packet that the station's radio link could never carry.
    void requireFit(const Packet& packet, const std::vector<std::string>& culprits) const;

private:
    const Port face_ = port("face");
    const std::function<double()> itemSize_ = host().sampler("itemSize");
    const bool inFlow_ = parameters().flag("inFlow");
    FlowEnd* station_ = nullptr;
    mutable std::int64_t claimed_ = -1;
};

}  // namespace loraicn
