// SPDX-License-Identifier: MIT
#pragma once

#include <unordered_map>
#include <vector>

#include "core/apps/App.h"
#include "core/kernel/Deadlines.h"

namespace loraicn {

/// An application that fetches Data by name, and repeats its Interest while none comes.
class Consumer : public App {
public:
    using App::App;

    void visitHeldItems(const ItemVisitor& visit) const override;
    std::string label() const override { return text(requests_.size(), " pending"); }

protected:
    /// The item is delivered when Data of this name arrives.
    void request(const Name& name, const Item& item);
    bool awaits(const Name& name) const { return requests_.contains(name); }
    Interest interestFor(const Name& name, std::uint32_t nonce = 0) const {
        return {name, nonce, lifetime_};
    }
    void onData(const Data& data, const Item& item) override;

private:
    struct Request {
        std::vector<Item> items;
        int retransmissionsLeft = 0;
        Deadlines<Name>::Handle timeout;
    };

    void express(const Name& name, Request& request);
    void onTimeout(const Name& name);

    const int retransmissions_ = parameters().integer("retransmissions");
    const Time retransmitAfter_ = parameters().period("retransmitAfter");
    const Time lifetime_ = parameters().period("interestLifetime");
    const Signal retransmittedSignal_ = signal("interestRetransmitted");

    std::unordered_map<Name, Request> requests_;
    Deadlines<Name> timeouts_{host(), "Interest timeout",
                              [this](const Name& name) { onTimeout(name); }};
};

}  // namespace loraicn
