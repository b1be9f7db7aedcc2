// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <map>
#include <memory>
#include <string>
#include <typeinfo>
#include "core/items/Breakdown.h"
#include "core/items/Item.h"
#include "core/items/ItemTable.h"
#include "core/items/Undelivered.h"
#include "core/kernel/Component.h"
#include "core/kernel/Timer.h"

namespace loraicn {

class ItemHandler;

/// Follows every item from its creation to its fate, and ends the run once it has drained.
///
/// Created, delivered, lost and under way are each counted on their own, so they add up only if
/// no component mislays an item.
class Ledger : public Component {
public:
    explicit Ledger(Host& host);

    void enrol(ItemHandler& handler) { handlers_.push_back(&handler); }
    const std::vector<ItemHandler*>& handlers() const { return handlers_; }

    /// Whether the traffic ends after a number of items.
    bool hasQuota() const { return quota_ >= 0; }
    /// Whether create() would still give an item.
    bool wantsItems() const { return created_ != quota_ && now() < trafficEnd_; }

    /// A source announces, during start(), when it begins.
    void noteTrafficStart(Time time);

    /// The callback runs when the first source begins, unless that is at once.
    void onTrafficStart(std::function<void()> callback) {
        trafficObservers_.push_back(std::move(callback));
    }

    /// A station sends without sensing the channel, and outside any schedule.
    void noteBlindAccess() { overlaps_.noteBlindAccess(); }

    /// A handler has stopped creating items.
    void noteSourceEnd();

    /// A node has joined, or registered, for the first time. Items from before could not arrive.
    void noteStartUp() {
        firstAfterStartUp_ = created_;
        lostAtStartUp_ = lostForWantOfALink_;
    }

    /// The number of a flow. The same label gives the same number. An item is in time if its
    /// latency is at most the deadline, which is kNever for a flow without one.
    int addFlow(const std::string& label, Time deadline) {
        return breakdown_.addFlow(label, deadline);
    }
    /// The number of a LoRa node, by the path of its compound module. The same path gives the same
    /// number.
    int addNode(const std::string& stationPath) { return breakdown_.addNode(stationPath); }
    /// Says whose item it is, at the instant of its creation. Only the first call counts.
    void attribute(const Item& item, Origin origin);

    /// The network's one object of this class, which is made when it is first asked for.
    template <class Shared>
    Shared& shared() {
        auto& object = shared_[typeid(Shared).name()];
        if (!object) object = std::make_shared<Shared>();
        return *static_cast<Shared*>(object.get());
    }
    /// A number that the seed decides. Components derive from it a random stream that they share.
    std::uint64_t commonKey() const { return commonKey_; }

    /// A new item, or nothing once the run has all that it should.
    std::optional<Item> create();
    /// From now on, Data that is pushed in from outside the run starts an item of its own.
    void openToOutside() { open_ = true; }
    Item adopt(const Item& item) {
        return item.tracked() || !open_ ? item : create().value_or(item);
    }
    /// Only an item's first delivery counts.
    void deliver(const Item& item);
    /// The item is lost by this cause unless it is dropped again, or delivered after all.
    void noteDrop(const Item& item, Loss cause) {
        noteCause(item, cause, TraceEvent::Kind::Dropped);
    }
    /// A frame of the item was lost because it met another.
    void noteOverlap(const Item& item, const Overlap& overlap);
    /// A frame of the item was never sent, because its sender never found the channel clear.
    void noteBusyChannel(const Item& item, Time airtime);
    /// Its Interest has come as a broadcast.
    void noteBroadcastInterest(const Item& item);
    /// A broadcast had no room for it, and held a packet that works for no item.
    void noteCrowdedOut(const Item& item);
    /// A wait for the item ran out, which is its cause only if no drop explains it.
    void noteTimeout(const Item& item);
    /// A copy of its Interest was already pending, which is its cause only if no drop explains it.
    void noteDuplicate(const Item& item);

    /// Its Data found nobody waiting: the Interest has expired, unless a full PIT gave it up.
    void noteLateData(const Item& item);
    /// Its Data answers only Interests that work for no item, such as a neighbour's relayed copy.
    /// The Interest that it had joined was thus answered too late.
    void noteDataForOthers(const Item& item);

    /// Whether a packet of the item was dropped.
    bool hasCause(const Item& item);

    /// Whether a packet of the item was dropped, and no queue or timer holds it. This may have to
    /// ask every handler, so it is not for the common path.
    bool isLost(const Item& item);

    /// So far, by the path of each node without the network's name. This asks every handler too.
    std::map<std::string, Tally> talliesByNode();

    void start() override;
    void finish() override;
    std::string label() const override;

private:
    friend ItemHandler;

    using LossCounts = std::array<std::int64_t, kLossNames.size()>;

    Undelivered::Entry* entryOf(const Item& item) {
        return item.tracked() ? undelivered_.find(item.id) : nullptr;
    }
    void noteCause(const Item& item, Loss cause, TraceEvent::Kind kind);
    /// Adds an event to the trace, at the handler that is reporting.
    void traceAtReporter(const TraceEvent& event) const;
    /// Counts an item that has not arrived, and now never will.
    void settle(std::int64_t id, const Undelivered::Entry& entry, bool isUnderWay);
    /// The undelivered items that some queue or timer holds, in order of their ids.
    std::vector<std::int64_t> census() const;
    bool anyCreatesItems() const;
    void requireEnd() const;
    void endIfDrained();
    void sweep();
    void warnOfLosses() const;

    const std::int64_t quota_;
    const Time measuredFrom_ = host().warmupPeriod();
    const Time trafficEnd_;
    const Time drainCheckInterval_;
    const Signal createdSignal_ = signal("created");
    const Signal latencySignal_ = signal("latency");

    const bool expectsLateData_ = parameters().flag("expectLateData");

    const std::uint64_t commonKey_ = rng().next();

    std::map<std::string, std::shared_ptr<void>> shared_;
    Breakdown breakdown_{host()};
    std::optional<ItemTable> itemTable_;
    const ItemHandler* reporter_ = nullptr;  ///< The last one to have called ItemHandler::ledger().
    std::vector<ItemHandler*> handlers_;
    std::vector<std::function<void()>> trafficObservers_;
    Undelivered undelivered_;
    std::int64_t created_ = 0;
    std::int64_t firstCounted_ = 0;  ///< Items before it belong to the warm-up period.
    std::int64_t firstAfterStartUp_ = 0;
    std::int64_t createdAtSweep_ = 0;
    std::int64_t delivered_ = 0;
    LossCounts lost_{};
    std::int64_t mislaid_ = 0;
    std::int64_t crowdedOut_ = 0;
    std::int64_t lostForWantOfALink_ = 0;
    std::int64_t lostAtStartUp_ = 0;  ///< Those of them that were created before a start-up.
    double latencySum_ = 0;
    Time firstTraffic_ = kNever;
    bool open_ = false;
    Time lastCreation_{};
    Overlaps overlaps_;
    Timer drainCheck_{host(), "drain check", [this] { endIfDrained(); }, Priority::Last};
    Timer sweep_{host(), "forget lost items", [this] { sweep(); }, Priority::Last};
    Timer trafficStart_{host(), "start of traffic", [this] {
                            for (const auto& observer : trafficObservers_) observer();
                        }};
};

}  // namespace loraicn
