// SPDX-License-Identifier: MIT
#include "embedded/Statistic.h"

#include <set>
#include <stdexcept>

namespace loraicn::embedded {

namespace {

Layout::Need needOf(std::string_view recorder) {
    if (recorder == "sum" || recorder == "mean") return Layout::Need::Sum;
    if (recorder == "last") return Layout::Need::Last;
    if (recorder == "min") return Layout::Need::Min;
    return recorder == "max" ? Layout::Need::Max : Layout::Need::All;
}

}  // namespace

Layout::Layout(std::string signal, std::vector<Line> lines, bool needsHistogram,
               bool needsEvenHistogram, bool needsVector)
    : signal(std::move(signal)),
      lines(std::move(lines)),
      needsHistogram(needsHistogram),
      needsEvenHistogram(needsEvenHistogram),
      needsVector(needsVector) {
    std::set<Need> needs;
    for (const auto& [recorder, before, after] : this->lines)
        if (recorder != "count") needs.insert(needOf(recorder));
    if (!needs.empty()) need = needs.size() == 1 ? *needs.begin() : Need::All;
}

Statistic::Statistic(const Layout& layout, std::size_t vector) : layout_(&layout) {
    const bool needsAll = layout.need == Layout::Need::All;
    if (!needsAll && layout.need != Layout::Need::Sum) value_ = kNone;
    if (needsAll || layout.hasExtras) rest_ = std::make_unique<Rest>();
    if (layout.hasExtras) rest_->extras = std::make_unique<Extras>(Extras{.vector = vector});
}

void Statistic::addToHistograms(double value) {
    if (std::isnan(value)) return;
    if (layout_->needsHistogram) rest_->extras->histogram.add(value);
    if (layout_->needsEvenHistogram) rest_->extras->evenHistogram.add(value);
}

double Statistic::result(std::string_view recorder, Time end) const {
    if (recorder == "count") return static_cast<double>(count_);
    if (recorder == "mean") return value_ / static_cast<double>(count_);
    if (recorder == "sum" || layout_->need != Layout::Need::All) return value_;
    const Rest& rest = *rest_;
    if (recorder == "min") return rest.min;
    if (recorder == "max") return rest.max;
    if (recorder == "last") return rest.last;
    if (recorder == "timeavg")
        return ((rest.area / 1e9) + (rest.last * toSeconds(end - rest.latest))) /
               toSeconds(end - rest.first);
    if (recorder == "p50" && layout_->needsHistogram) return rest_->extras->histogram.quantile(0.5);
    if (recorder == "p95" && layout_->needsHistogram)
        return rest_->extras->histogram.quantile(0.95);
    throw std::invalid_argument("no such recorder: " + std::string(recorder));
}

}  // namespace loraicn::embedded
