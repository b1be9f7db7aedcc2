// SPDX-License-Identifier: MIT
#include "core/apps/Consumer.h"
#include "core/apps/ItemSource.h"
#include "core/kernel/Registry.h"

namespace loraicn {

/// Asks its producers in turn, each for its next sequence number.
class Requester : public Consumer {
public:
    using Consumer::Consumer;

    void start() override {
        prefixes_ = parameters().parsed("prefixes", parseNames);
        if (prefixes_.empty()) throw ParameterError({"prefixes"}, "prefixes is empty");
        for (const Name& prefix : prefixes_)
            requireFit(interestFor(prefix.withSequence(0)), {"prefixes"});
        source_.start(ledger(), std::ssize(prefixes_));
    }

private:
    void requestNext(const Item& item) {
        const auto round = static_cast<std::uint32_t>(turn_ / prefixes_.size());
        request(prefixes_[turn_++ % prefixes_.size()].withSequence(round), item);
    }

    std::vector<Name> prefixes_;
    std::size_t turn_ = 0;
    ItemSource source_{host(), [this](const Item& item) { requestNext(item); }};
};

LORAICN_COMPONENT(Requester);

}  // namespace loraicn
