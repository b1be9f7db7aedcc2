// SPDX-License-Identifier: MIT
#include "embedded/Statistic.h"

#include <algorithm>
#include <stdexcept>

namespace loraicn::embedded {

Layout::Layout(std::string signal, std::vector<Line> lines, bool needsHistogram,
               bool needsEvenHistogram, bool needsVector)
    : signal(std::move(signal)),
      lines(std::move(lines)),
      needsHistogram(needsHistogram),
      needsEvenHistogram(needsEvenHistogram),
      needsVector(needsVector) {
    for (const auto& [recorder, before, after] : this->lines) {
        const bool sums = recorder == "sum" || recorder == "mean";
        if (recorder != "count") depth = std::max(depth, sums ? Depth::Sum : Depth::All);
    }
}

void Statistic::addToHistograms(double value) {
    if (std::isnan(value)) return;
    if (layout_->needsHistogram) extras_->histogram.add(value);
    if (layout_->needsEvenHistogram) extras_->evenHistogram.add(value);
}

double Statistic::result(std::string_view recorder, Time end) const {
    if (recorder == "count") return static_cast<double>(count_);
    if (recorder == "sum") return sum_;
    if (recorder == "min") return min_;
    if (recorder == "max") return max_;
    if (recorder == "last") return last_;
    if (recorder == "mean") return sum_ / static_cast<double>(count_);
    if (recorder == "timeavg")
        return ((area_ / 1e9) + (last_ * toSeconds(end - latest_))) / toSeconds(end - first_);
    if (recorder == "p50" && layout_->needsHistogram) return extras_->histogram.quantile(0.5);
    if (recorder == "p95" && layout_->needsHistogram) return extras_->histogram.quantile(0.95);
    throw std::invalid_argument("no such recorder: " + std::string(recorder));
}

}  // namespace loraicn::embedded
