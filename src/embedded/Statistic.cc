// SPDX-License-Identifier: MIT
#include "embedded/Statistic.h"

#include <stdexcept>

namespace loraicn::embedded {

double Statistic::result(const std::string& recorder, Time end) const {
    if (recorder == "count") return static_cast<double>(count_);
    if (recorder == "sum") return sum_;
    if (recorder == "min") return min_;
    if (recorder == "max") return max_;
    if (recorder == "last") return last_;
    if (recorder == "mean") return sum_ / static_cast<double>(count_);
    if (recorder == "timeavg")
        return ((area_ / 1e9) + (last_ * toSeconds(end - latest_))) / toSeconds(end - first_);
    if (recorder == "p50" && histogram_) return histogram_->quantile(0.5);
    if (recorder == "p95" && histogram_) return histogram_->quantile(0.95);
    throw std::invalid_argument("no such recorder: " + recorder);
}

}  // namespace loraicn::embedded
