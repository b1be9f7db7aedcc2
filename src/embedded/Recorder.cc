// SPDX-License-Identifier: MIT
#include "embedded/Recorder.h"

namespace loraicn::embedded {

std::int32_t Recorder::add(const std::vector<const Layout*>& layouts) {
    const auto first = static_cast<std::int32_t>(statistics_.size());
    for (const Layout* layout : layouts)
        statistics_.emplace_back(*layout, layout->needsVector ? nextVector() : 0);
    return first;
}

Signal Recorder::signalFor(const std::vector<std::int32_t>& listeners) {
    if (listeners.empty()) return kUnheard;
    if (listeners.size() == 1) return Signal{listeners.front()};
    const Signal signal{~static_cast<std::int32_t>(lists_.size())};
    lists_.insert(lists_.end(), listeners.begin(), listeners.end());
    lists_.push_back(kEnd);
    return signal;
}

void Recorder::emitInFull(std::int32_t signal, double value) {
    const auto collect = [&](std::int32_t number) {
        Statistic& statistic = statistics_[static_cast<std::size_t>(number)];
        statistic.collect(loop_.now(), value);
        if (!statistic.hasExtras()) return;
        statistic.addToHistograms(value);
        if (const auto vector = statistic.vector()) record(*vector, value);
    };
    if (signal >= 0) return collect(signal);
    for (auto each = lists_.begin() + ~signal; *each != kEnd; ++each) collect(*each);
}

}  // namespace loraicn::embedded
