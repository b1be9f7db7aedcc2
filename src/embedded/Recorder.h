// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "embedded/EventLoop.h"
#include "embedded/Statistic.h"
#include "embedded/VectorFile.h"

namespace loraicn::embedded {

/// The statistics of all modules of a run, and the vectors that they write. Most signals have one
/// listener. Such a Signal is the number of that statistic, so that emitting it reads nothing else.
class Recorder {
public:
    explicit Recorder(const EventLoop& loop) : loop_(loop) {}

    /// Adds statistics with consecutive numbers, and returns the first.
    std::int32_t add(const std::vector<const Layout*>& layouts);
    /// Valid until the next add().
    std::span<const Statistic> statistics(std::int32_t first, std::size_t count) const {
        return {statistics_.data() + first, count};
    }
    Signal signalFor(const std::vector<std::int32_t>& listeners);

    void emit(Signal signal, double value) {
        const auto number = static_cast<std::int32_t>(signal);
        if (number >= 0) {
            Statistic& statistic = statistics_[static_cast<std::size_t>(number)];
            // With no call on the usual way, the caller need not save any register.
            if (!statistic.hasExtras()) return statistic.collect(loop_.now(), value);
        }
        if (signal != kUnheard) emitInFull(number, value);
    }

    /// Vectors are numbered in the order in which they are added.
    std::size_t nextVector() { return vectorCount_++; }
    void record(std::size_t vector, double value) {
        vectors_.add(vector, loop_.eventCount(), loop_.now(), value);
    }
    VectorFile& vectors() { return vectors_; }

private:
    static constexpr std::int32_t kEnd = -1;
    static constexpr Signal kUnheard{~0};

    [[gnu::noinline]] void emitInFull(std::int32_t signal, double value);

    const EventLoop& loop_;
    std::vector<Statistic> statistics_;
    /// Lists of listeners, each up to a kEnd. Any other Signal is the complement of a place here.
    std::vector<std::int32_t> lists_{kEnd};
    VectorFile vectors_;
    std::size_t vectorCount_ = 0;
};

}  // namespace loraicn::embedded
