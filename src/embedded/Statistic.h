// SPDX-License-Identifier: MIT
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "core/kernel/Histogram.h"
#include "core/kernel/Time.h"

namespace loraicn::embedded {

/// One `@statistic`, with what all of its recorders need. They compute as OMNeT++'s do.
class Statistic {
public:
    Statistic(std::string signal, bool needsHistogram, std::optional<std::size_t> vector)
        : signal_(std::move(signal)), vector_(vector) {
        if (needsHistogram) histogram_.emplace();
    }

    void collect(Time time, double value) {
        if (std::isnan(value)) return;
        if (count_++ == 0)
            first_ = time;
        else
            area_ += last_ * toSeconds(time - latest_);
        latest_ = time;
        last_ = value;
        sum_ += value;
        min_ = min_ < value ? min_ : value;
        max_ = max_ > value ? max_ : value;
        if (histogram_) histogram_->add(value);
    }

    /// The result of a scalar recorder at the end of the run.
    double result(const std::string& recorder, Time end) const;

    const std::string& signal() const { return signal_; }
    const std::optional<Histogram>& histogram() const { return histogram_; }
    std::optional<std::size_t> vector() const { return vector_; }

private:
    static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

    std::string signal_;
    std::optional<std::size_t> vector_;
    std::optional<Histogram> histogram_;
    std::int64_t count_ = 0;
    double sum_ = 0;
    double min_ = kNone;
    double max_ = kNone;
    double last_ = kNone;
    double area_ = 0;
    Time first_{};
    Time latest_{};
};

}  // namespace loraicn::embedded
