// SPDX-License-Identifier: MIT
#pragma once

#include <vector>

#include "core/apps/App.h"
#include "core/icn/NameMap.h"
#include "core/kernel/Deadlines.h"

namespace loraicn {

/// An application that fetches Data by name, and repeats its Interest while none comes.
class Consumer : public App {
public:
    using App::App;

    void visitHeldItems(const ItemVisitor& visit) const override;
    void forgetItems(const ItemPredicate& isOver) override;
    std::string label() const override { return text(requests_.size(), " pending"); }

protected:
    /// The item is delivered when Data of this name arrives.
    void request(const Name& name, const Item& item);
    bool awaits(const Name& name) const { return requests_.find(name) != nullptr; }
    Interest interestFor(const Name& name, std::uint32_t nonce = 0) const {
        return {name, nonce, lifetime_};
    }
    void onData(const Data& data, const Item& item) override;
    void onNack(const Nack& /*nack*/) override { emit(nackSignal_); }
    /// A request is over: with its Data, or with null if the consumer has given up.
    virtual void onDone(const Name& /*name*/, const Data* /*data*/, const Item& /*item*/) {}
    /// The item that an Interest works for, if that is not the request's `own`.
    virtual Item bookedItem(const Name& /*name*/, const Item& own) const { return own; }

private:
    /// An item that wants the Data. A later item for the same name does not extend its wait.
    struct Waiter {
        Item item;
        Time until = kNever;
    };
    struct Request {
        pool::Vector<Waiter> waiters;
        int retransmissionsLeft = 0;
        int waits = 0;
        bool waiting = false;  ///< For the time that a WAIT gave.
        Time giveUpAt = kNever;
        Deadlines<Name>::Handle timeout;
    };

    void begin(const Name& name, Request& request);
    void express(const Name& name, Request& request);
    void onWait(const Name& name, Request& request, Time delay);
    void giveUp(const Name& name);
    Time longestWait() const;
    Time retransmissionDelay() const;
    void onTimeout(const Name& name);

    const int retransmissions_ = parameters().integer("retransmissions");
    const Time retransmitAfter_ = parameters().period("retransmitAfter");
    const double retransmitJitter_ = parameters().real("retransmitJitter", 0, 10);
    const Time lifetime_ = parameters().period("interestLifetime");
    const Time patience_ = parameters().period("patience");
    const int maxWaits_ = parameters().integer("maxWaits");
    const Signal nackSignal_ = signal("nackReceived");
    const Signal retransmittedSignal_ = signal("interestRetransmitted");

    NameMap<Request> requests_;
    Deadlines<Name> timeouts_{host(), "Interest timeout",
                              [this](const Name& name) { onTimeout(name); }};
};

}  // namespace loraicn
