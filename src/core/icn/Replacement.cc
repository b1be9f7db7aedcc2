// SPDX-License-Identifier: MIT
#include "core/icn/Replacement.h"

#include <list>
#include <vector>

namespace loraicn {
namespace {

class Lru : public Replacement {
public:
    void onInsert(std::size_t slot) override {
        if (slot == places_.size())
            places_.push_back(order_.insert(order_.end(), slot));
        else
            onHit(slot);
    }
    void onHit(std::size_t slot) override { order_.splice(order_.end(), order_, places_[slot]); }
    std::size_t victim() override { return order_.front(); }

private:
    std::list<std::size_t> order_;
    std::vector<std::list<std::size_t>::iterator> places_;
};

template <class Policy>
std::unique_ptr<Replacement> make(Rng& /*rng*/) {
    return std::make_unique<Policy>();
}

}  // namespace

std::unique_ptr<Replacement> makeReplacement(const Parameters& parameters, Rng& rng) {
    using Factory = std::unique_ptr<Replacement> (*)(Rng&);
    return parameters.choice<Factory>("replacement", {{"lru", make<Lru>}})(rng);
}

}  // namespace loraicn
