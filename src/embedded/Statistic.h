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
    /// What its recorders need to know of the values, besides their number. Mostly one thing does.
    enum class Need : std::uint8_t { Sum, Last, Min, Max, All };

    Layout(std::string signal, std::vector<Line> lines, bool needsHistogram,
           bool needsEvenHistogram, bool needsVector);

    std::string signal;
    std::vector<Line> lines;
    bool needsHistogram;
    bool needsEvenHistogram;
    bool needsVector;
    bool hasExtras = needsHistogram || needsEvenHistogram || needsVector;
    Need need = Need::Sum;
};

/// One `@statistic`, with what all of its recorders need. They compute as OMNeT++'s do.
class Statistic {
public:
    /// The layout must outlive it. If that needs a vector, `vector` is its number.
    Statistic(const Layout& layout, std::size_t vector);

    void collect(Time time, double value) {
        if (std::isnan(value)) return;
        ++count_;
        const Layout::Need need = layout_->need;
        if (need == Layout::Need::Sum)
            value_ += value;
        else if (need == Layout::Need::All)
            collectAll(time, value);
        else if (need == Layout::Need::Last ||
                 !(need == Layout::Need::Min ? value_ < value : value_ > value))
            value_ = value;
    }
    /// Whether it has a histogram or a vector, which collect() leaves out.
    bool hasExtras() const { return layout_->hasExtras; }
    void addToHistograms(double value);

    /// The result of a scalar recorder at the end of the run.
    double result(std::string_view recorder, Time end) const;

    const Layout& layout() const { return *layout_; }
    const Histogram* histogram() const {
        return layout_->needsHistogram ? &rest_->extras->histogram : nullptr;
    }
    const EvenHistogram* evenHistogram() const {
        return layout_->needsEvenHistogram ? &rest_->extras->evenHistogram : nullptr;
    }
    std::optional<std::size_t> vector() const {
        return layout_->needsVector ? std::optional(rest_->extras->vector) : std::nullopt;
    }

private:
    static constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

    // A node has some fifty statistics. Few of them need a Rest, and hardly any needs Extras.
    struct Extras {
        std::size_t vector;
        Histogram histogram = {};
        EvenHistogram evenHistogram = {};
    };
    struct Rest {
        double min = kNone;
        double max = kNone;
        double last = kNone;
        double area = 0;  ///< Value times nanoseconds.
        Time first{};
        Time latest{};
        std::unique_ptr<Extras> extras;
    };

    void collectAll(Time time, double value) {
        Rest& rest = *rest_;
        value_ += value;
        if (count_ == 1)
            rest.first = time;
        else
            rest.area += rest.last * static_cast<double>((time - rest.latest).count());
        rest.latest = time;
        rest.last = value;
        rest.min = rest.min < value ? rest.min : value;
        rest.max = rest.max > value ? rest.max : value;
    }

    const Layout* layout_;
    std::int64_t count_ = 0;
    double value_ = 0;  ///< The one thing that is needed, or else the sum.
    std::unique_ptr<Rest> rest_;
};

}  // namespace loraicn::embedded
