// SPDX-License-Identifier: MIT
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/kernel/Histogram.h"
#include "core/kernel/Time.h"
#include "embedded/EvenHistogram.h"

namespace loraicn::embedded {

/// What the statistics of one declaration share.
struct Layout {
    /// For a scalar: its recorder, and the text before and after its value.
    using Line = std::tuple<std::string, std::string, std::string>;
    /// The most that its scalars need to know of the values.
    enum class Depth : std::uint8_t { Count, Sum, All };

    Layout(std::string signal, std::vector<Line> lines, bool needsHistogram,
           bool needsEvenHistogram, bool needsVector);

    std::string signal;
    std::vector<Line> lines;
    bool needsHistogram;
    bool needsEvenHistogram;
    bool needsVector;
    Depth depth = Depth::Count;
};

/// One `@statistic`, with what all of its recorders need. They compute as OMNeT++'s do.
class Statistic {
public:
    /// The layout must outlive it. If that needs a vector, `vector` is its number.
    Statistic(const Layout& layout, std::size_t vector) : layout_(&layout) {
        if (layout.needsHistogram || layout.needsEvenHistogram || layout.needsVector)
            extras_ = std::make_unique<Extras>(Extras{.vector = vector});
    }

    void collect(Time time, double value) {
        if (std::isnan(value)) return;
        ++count_;
        if (layout_->depth == Layout::Depth::Count) return;
        sum_ += value;
        if (layout_->depth == Layout::Depth::Sum) return;
        if (count_ == 1)
            first_ = time;
        else
            area_ += last_ * static_cast<double>((time - latest_).count());
        latest_ = time;
        last_ = value;
        min_ = min_ < value ? min_ : value;
        max_ = max_ > value ? max_ : value;
    }
    /// Whether it has a histogram or a vector, which collect() leaves out.
    bool hasExtras() const { return extras_ != nullptr; }
    void addToHistograms(double value);

    /// The result of a scalar recorder at the end of the run.
    double result(std::string_view recorder, Time end) const;

    const Layout& layout() const { return *layout_; }
    const Histogram* histogram() const {
        return layout_->needsHistogram ? &extras_->histogram : nullptr;
    }
    const EvenHistogram* evenHistogram() const {
        return layout_->needsEvenHistogram ? &extras_->evenHistogram : nullptr;
    }
    std::optional<std::size_t> vector() const {
        return layout_->needsVector ? std::optional(extras_->vector) : std::nullopt;
    }

private:
    static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

    /// Kept apart, because a node has some fifty statistics and hardly any of them needs these.
    struct Extras {
        std::size_t vector;
        Histogram histogram = {};
        EvenHistogram evenHistogram = {};
    };

    const Layout* layout_;
    std::unique_ptr<Extras> extras_;
    std::int64_t count_ = 0;
    double sum_ = 0;
    double min_ = kNone;
    double max_ = kNone;
    double last_ = kNone;
    double area_ = 0;  ///< Value times nanoseconds.
    Time first_{};
    Time latest_{};
};

}  // namespace loraicn::embedded
