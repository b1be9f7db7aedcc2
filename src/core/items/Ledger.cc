// SPDX-License-Identifier: MIT
#include "core/items/Ledger.h"

#include <algorithm>
#include <iomanip>

#include "core/items/Adoptions.h"
#include "core/items/ItemHandler.h"
#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(Ledger);

namespace {

/// A request without a lifetime is remembered until at least this many more items were created.
constexpr std::int64_t kItemsBetweenSweeps = 10'000;

/// An item whose Interest has joined another one still arrives if that one is answered.
bool wasDropped(const Undelivered::Entry& entry) {
    return entry.cause && entry.cause != Loss::Aggregated;
}

bool isForWantOfALink(Loss cause) {
    return cause == Loss::LinkDown || cause == Loss::NoRoute || cause == Loss::Refused ||
           cause == Loss::NotListening || cause == Loss::Aggregated;
}

/// A retransmission that joins the Interest whose packet was lost ends as aggregated.
bool followsFromOverlap(Loss cause) {
    return cause == Loss::Collision || cause == Loss::NotListening || cause == Loss::ChannelBusy ||
           cause == Loss::Aggregated;
}

}  // namespace

Ledger::Ledger(Host& host)
    : Component(host),
      quota_(parameters().integer("numItems", -1)),
      trafficEnd_(parameters().duration("trafficDuration")),
      drainCheckInterval_(parameters().period("drainCheckInterval")) {
    breakdown_.endAgesAt(trafficEnd_);
    if (parameters().flag("recordItems")) itemTable_.emplace(host);
}

void Ledger::start() {
    drainCheck_.setAt(quota_ == 0 ? now() : trafficEnd_);
    if (host().willBeStopped() || open_ || drainCheck_.running()) return;
    requireEnd();
    noteSourceEnd();
}

void Ledger::requireEnd() const {
    if (anyCreatesItems() && !hasQuota())
        throw ParameterError(
            {"numItems"}, "nothing ends this run; set numItems, trafficDuration or sim-time-limit");
    if (!anyCreatesItems() && std::ranges::none_of(handlers_, &ItemHandler::busy))
        throw ParameterError({"^.traffic", "^.startTime", "^.gateway.app.startTime",
                              "^.node[0].app.startTime", "numItems"},
                             "no application creates items, so nothing ends this run; choose a "
                             "traffic pattern, or set sim-time-limit");
}

bool Ledger::anyCreatesItems() const {
    return std::ranges::any_of(handlers_, &ItemHandler::createsItems);
}

void Ledger::noteSourceEnd() {
    if (!host().willBeStopped() && !drainCheck_.running() && !anyCreatesItems())
        drainCheck_.setAt(now());
}

void Ledger::noteTrafficStart(Time time) {
    if (time < std::exchange(firstTraffic_, std::min(time, firstTraffic_)))
        trafficStart_.setAt(time > now() ? time : kNever);
}

void Ledger::attribute(const Item& item, Origin origin) {
    auto* entry = entryOf(item);
    if (entry == nullptr || std::exchange(entry->attributed, true)) return;
    breakdown_.noteCreation(origin, item.created);
    entry->origin = origin;
}

std::optional<Item> Ledger::create() {
    if (!wantsItems()) return {};
    const Item item{created_++, now()};
    undelivered_.add(item.id);
    lastCreation_ = item.created;

    trace([&] { return TraceEvent{.kind = TraceEvent::Kind::Created, .items = {item.id}}; });

    if (item.created < measuredFrom_) {
        ++firstCounted_;
    } else {
        emit(createdSignal_);
        if (itemTable_) itemTable_->add(item);
    }
    if (created_ == quota_) {
        drainCheck_.setAt(now());
        breakdown_.endAgesAt(now());
    }
    // A sweep asks every handler, so a large network sweeps less often.
    if (created_ - createdAtSweep_ == std::max(kItemsBetweenSweeps, std::ssize(handlers_)))
        sweep_.setAt(now());
    return item;
}

void Ledger::deliver(const Item& item) {
    const auto entry = item.tracked() ? undelivered_.take(item.id) : std::nullopt;
    if (!entry) return;
    const Time latency = now() - item.created;
    if (host().logging())
        coldly([&] {
            traceAtReporter(
                {.kind = TraceEvent::Kind::Delivered, .items = {item.id}, .duration = latency});
        });
    breakdown_.refreshAge(entry->origin, item.created, item.created + latency);
    if (item.id < firstCounted_) return;

    ++delivered_;
    latencySum_ += toSeconds(latency);
    emit(latencySignal_, latency);
    breakdown_.countDelivered(entry->origin, latency);
    if (itemTable_) itemTable_->settle(item.id, entry->origin, {Fate::Kind::Delivered});
}

void Ledger::noteCause(const Item& item, Loss cause, TraceEvent::Kind kind) {
    if (item.tracked() && host().logging())
        coldly([&] {
            traceAtReporter(
                {.kind = kind, .items = {item.id}, .cause = std::string(nameOf(cause))});
        });
    if (auto* entry = entryOf(item)) entry->cause = cause;
    if (itemTable_) itemTable_->noteDrop(item, reporter_);
}

void Ledger::noteOverlap(const Item& item, const Overlap& overlap) {
    if (auto* entry = entryOf(item)) entry->overlap = overlaps_.explain(overlap);
}

void Ledger::noteBusyChannel(const Item& item, Time airtime) {
    auto* entry = entryOf(item);
    if (entry == nullptr) return;
    entry->overlap.reset();
    if (entry->wasAskedOfAll) entry->overlap = overlaps_.explainBusyChannel(airtime);
}

void Ledger::noteBroadcastInterest(const Item& item) {
    if (auto* entry = entryOf(item)) entry->wasAskedOfAll = true;
}

void Ledger::noteCrowdedOut(const Item& item) {
    if (auto* entry = entryOf(item)) entry->wasCrowdedOut = true;
}

void Ledger::noteTimeout(const Item& item) {
    if (const auto* entry = entryOf(item); entry != nullptr && !entry->cause)
        noteCause(item, Loss::Expired, TraceEvent::Kind::AtRisk);
}

void Ledger::noteDuplicate(const Item& item) {
    if (const auto* entry = entryOf(item); entry != nullptr && !entry->cause)
        noteCause(item, Loss::Aggregated, TraceEvent::Kind::AtRisk);
}

void Ledger::noteLateData(const Item& item) {
    if (const auto* entry = entryOf(item); entry != nullptr && entry->cause != Loss::PitFull)
        noteCause(item, Loss::Expired, TraceEvent::Kind::AtRisk);
}

void Ledger::noteDataForOthers(const Item& item) {
    if (const auto* entry = entryOf(item); entry != nullptr && entry->cause == Loss::Aggregated)
        noteCause(item, Loss::Expired, TraceEvent::Kind::AtRisk);
}

void Ledger::traceAtReporter(const TraceEvent& event) const {
    (reporter_ != nullptr ? reporter_->host() : host()).trace(event);
}

void Ledger::settle(std::int64_t id, const Undelivered::Entry& entry, bool isUnderWay) {
    const Fate fate = isUnderWay    ? Fate{Fate::Kind::UnderWay}
                      : entry.cause ? Fate{Fate::Kind::Lost, *entry.cause}
                                    : Fate{Fate::Kind::Mislaid};
    const bool lost = fate.kind == Fate::Kind::Lost;
    if (lost)
        trace([&] {
            return TraceEvent{.kind = TraceEvent::Kind::Lost,
                              .items = {id},
                              .cause = std::string(nameOf(fate.cause))};
        });
    if (id < firstCounted_) return;

    breakdown_.countUndelivered(entry.origin, fate);
    if (itemTable_) itemTable_->settle(id, entry.origin, fate);
    if (fate.kind == Fate::Kind::Mislaid) ++mislaid_;
    if (lost) ++lost_.at(static_cast<std::size_t>(fate.cause));
    if (lost && entry.overlap && followsFromOverlap(fate.cause))
        overlaps_.countLoss(*entry.overlap);
    if (lost && entry.wasCrowdedOut && fate.cause == Loss::BroadcastFull) ++crowdedOut_;
    if (lost && isForWantOfALink(fate.cause)) {
        ++lostForWantOfALink_;
        if (id < firstAfterStartUp_) ++lostAtStartUp_;
    }
}

std::vector<std::int64_t> Ledger::census() const {
    std::vector<std::int64_t> held;
    const ItemVisitor collect = [&](const Item& item) {
        if (item.tracked() && undelivered_.contains(item.id)) held.push_back(item.id);
    };
    for (const ItemHandler* handler : handlers_) handler->visitHeldItems(collect);
    std::sort(held.begin(), held.end());
    held.erase(std::unique(held.begin(), held.end()), held.end());
    return held;
}

bool Ledger::hasCause(const Item& item) {
    const auto* entry = entryOf(item);
    return entry != nullptr && wasDropped(*entry);
}

bool Ledger::isLost(const Item& item) {
    if (!hasCause(item)) return false;
    bool held = false;
    const ItemVisitor note = [&](const Item& each) { held = held || each.id == item.id; };
    for (auto handler = handlers_.begin(); !held && handler != handlers_.end(); ++handler)
        (*handler)->visitHeldItems(note);
    return !held;
}

std::map<std::string, Tally> Ledger::talliesByNode() {
    std::vector<Origin> underWay;
    for (const std::int64_t id : census())
        if (id >= firstCounted_) underWay.push_back(undelivered_.find(id)->origin);
    return breakdown_.tallies(underWay);
}

void Ledger::sweep() {
    const std::int64_t horizon = std::exchange(createdAtSweep_, created_);
    const auto held = census();
    const ItemPredicate isOver = [&](const Item& item) {
        return item.tracked() && item.id < horizon && !std::ranges::binary_search(held, item.id);
    };
    for (ItemHandler* handler : handlers_) handler->forgetItems(isOver);
    undelivered_.removeIf([&](std::int64_t id, const Undelivered::Entry& entry) {
        const bool isGivenUp = wasDropped(entry) && isOver({id});
        if (isGivenUp) settle(id, entry, false);
        return isGivenUp;
    });
}

void Ledger::endIfDrained() {
    // A delivered item may still have an acknowledgement or a copy under way.
    bool active = false;
    const ItemVisitor note = [&](const Item& item) { active = active || item.tracked(); };
    for (auto handler = handlers_.begin(); !active && handler != handlers_.end(); ++handler) {
        active = (*handler)->busy();
        (*handler)->visitHeldItems(note);
    }
    if (!active)
        host().endRun();
    else
        drainCheck_.setAfter(drainCheckInterval_);
}

void Ledger::finish() {
    if (const std::string omitted = parameters().string("notModelled"); !omitted.empty())
        warnOfResult("the study does not model " + omitted);
    const auto held = census();
    undelivered_.removeIf([&](std::int64_t id, const Undelivered::Entry& entry) {
        settle(id, entry, std::ranges::binary_search(held, id));
        return false;  // label() still counts the items that are under way
    });

    for (std::size_t cause = 0; cause < lost_.size(); ++cause)
        emit(signal(text("lost", kLossNames.at(cause))), lost_.at(cause));
    emit(signal("underWay"),
         held.end() - std::lower_bound(held.begin(), held.end(), firstCounted_));
    emit(signal("delivered"), delivered_);
    emit(signal("duration"), now());
    breakdown_.record(itemTable_.has_value());
    if (itemTable_) itemTable_->finish();
    if (mislaid_ > 0)
        warnOfResult(
            "some items are neither delivered, lost nor under way: a component has "
            "discarded a packet without calling drop()");
    warnOfLosses();

    const Adoptions& adopted = shared<Adoptions>();
    if (adopted.count > 0 && adopted.count < created_)
        warnOfResult(
            "items that real nodes pushed are timed only from their arrival at the gateway, so "
            "the latency and the age of the run and its flows mix them with whole ones; use the "
            "table per node or per item");
    if (adopted.haveDeadline)
        warnOfResult(
            "deadline_met is too high, because the gateway cannot know how long the items that "
            "real nodes pushed took to reach it");
}

// Losses by load and by the radio are what a study measures. These come from settings that do not
// go together.
void Ledger::warnOfLosses() const {
    const std::int64_t counted = created_ - firstCounted_;
    const auto lostBy = [&](Loss cause) { return lost_.at(static_cast<std::size_t>(cause)); };
    if (counted == 0 && (created_ > 0 || now() < host().warmupPeriod()))
        warnOfResult("no item was created after the warmup-period, so nothing was measured");
    else if (counted == 0 && quota_ != 0 && firstTraffic_ != kNever)
        warnOfResult("the traffic ended before its first item, so nothing was measured");
    if (100 * lostAtStartUp_ > counted)
        warnOfResult(
            "items were lost because the traffic began before every node had joined and "
            "registered; raise startTime, or set a warmup-period");
    if (lostBy(Loss::TooLarge) > 0)
        warnOfResult(
            "items were lost because a packet is too large for its frame, its slot or an "
            "hour's duty cycle; only \"cap\" and \"cfp\" carry fragments");
    if (10 * (lostBy(Loss::NoRoute) + lostBy(Loss::Refused)) > 9 * counted)
        warnOfResult(
            "nearly all items were lost for want of a route or a registration; check that "
            "the prefixes asked for are those of the producers");
    if (10 * lostBy(Loss::NotListening) > 9 * counted)
        warnOfResult(
            "nearly all items were lost because their receiver was not listening; check "
            "that both ends of a link have the same mapping");
    const Time measuredFrom = std::max(firstTraffic_, measuredFrom_);
    for (const std::string& warning : overlaps_.warnings(counted, lastCreation_ - measuredFrom))
        warnOfResult(warning);
    if (20 * crowdedOut_ > counted)
        warnOfResult(
            "over 5 % of the items were lost because other packets, such as those of an update, "
            "took their room in a beacon or its broadcast; raise dataBacklog or interestBacklog");
    if (20 * lostBy(Loss::Expired) > counted && !expectsLateData_)
        warnOfResult(
            "over 5 % of the items were lost because an Interest expired before its Data "
            "came; lengthen interestLifetime, pitLifetime or downlinkLifetime (with custody, "
            "custodyTime), or set "
            "expectLateData if that is the subject");
}

std::string Ledger::label() const {
    const std::int64_t created = created_ - firstCounted_;
    if (delivered_ == 0) return text("0 of ", created, " items delivered");
    const auto delivered = static_cast<double>(delivered_);
    return text(std::fixed, std::setprecision(1), delivered_, " of ", created, " items delivered (",
                100 * delivered / static_cast<double>(created), " %)\n", census().size(),
                " under way, mean latency ", latencySum_ / delivered, " s");
}

}  // namespace loraicn
