// SPDX-License-Identifier: MIT
#pragma once

#include <string>
#include <vector>

#include "core/kernel/Parameters.h"

namespace loraicn {

/// Stretches of time, such as "10min..1h, 2h..2.5h", which may repeat.
class Timetable {
public:
    /// Reads the list from one parameter, and the period after which it repeats from another.
    Timetable(const Parameters& parameters, const std::string& list, const std::string& period);

    bool empty() const { return stretches_.empty(); }
    /// The stretch that contains `time`, or else the next; it starts at kNever if there is none.
    Interval from(Time time) const;

private:
    std::vector<Interval> stretches_;
    Time period_;
};

}  // namespace loraicn
