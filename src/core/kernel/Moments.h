// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>

namespace loraicn {

/// What a histogram knows of its values besides their bins. All is zero while it has none.
class Moments {
public:
    std::int64_t count() const { return count_; }
    double sum() const { return sum_; }
    double sumOfSquares() const { return sumOfSquares_; }
    double min() const { return min_; }
    double max() const { return max_; }

protected:
    void note(double value) {
        min_ = count_ == 0 ? value : std::min(min_, value);
        max_ = count_ == 0 ? value : std::max(max_, value);
        ++count_;
        sum_ += value;
        sumOfSquares_ += value * value;
    }

private:
    std::int64_t count_ = 0;
    double sum_ = 0;
    double sumOfSquares_ = 0;
    double min_ = 0;
    double max_ = 0;
};

}  // namespace loraicn
