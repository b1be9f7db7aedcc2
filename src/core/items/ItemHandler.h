// SPDX-License-Identifier: MIT
#pragma once

#include "core/items/Item.h"
#include "core/items/Ledger.h"
#include "core/kernel/Component.h"

namespace loraicn {

/// A component through which items pass. It answers to the ledger for each one that it keeps
/// or drops.
class ItemHandler : public Component {
public:
    using Component::Component;

    void connect() override {
        ledger_ = &peer<Ledger>("ledgerModule");
        ledger_->enrol(*this);
    }

    /// Visits the items that wait here in a queue, or for a timer.
    virtual void visitHeldItems(const ItemVisitor& /*visit*/) const {}

    /// Whether work that belongs to no item, and is bound to end, should keep the run going.
    virtual bool busy() const { return false; }

    /// Whether it may yet call Ledger::create(). A run in which nobody does is over.
    virtual bool createsItems() const { return true; }

    /// Frees what waits without a timer for items that `isOver` says nothing works for any more.
    virtual void forgetItems(const ItemPredicate& /*isOver*/) {}

protected:
    /// Call it anew for each report, for this is how the ledger learns where something happened.
    Ledger& ledger() const {
        ledger_->reporter_ = this;
        return *ledger_;
    }

    /// As log(), for a line that `loraicn log --item` should find.
    template <class... Parts>
    void logAbout(const Item& item, const Parts&... parts) const {
        trace([&] { return TraceEvent{.items = {item.id}, .label = text(parts...)}; });
    }

    void drop(const Item& item, Loss cause) const {
        if (item.tracked()) ledger().noteDrop(item, cause);
    }

    void drop(const ItemBearer& bearer, Loss cause, Address receiver = kBroadcast) const {
        bearer.visitItems(receiver, [this, cause](const Item& item) { drop(item, cause); });
    }

private:
    friend Ledger;

    Ledger* ledger_ = nullptr;
};

/// A handler that only passes on, answers or drops the items that others create.
class ItemCarrier : public ItemHandler {
public:
    using ItemHandler::ItemHandler;
    bool createsItems() const override { return false; }
};

}  // namespace loraicn
