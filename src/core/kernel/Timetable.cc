// SPDX-License-Identifier: MIT
#include "core/kernel/Timetable.h"

#include <algorithm>
#include <map>
#include <sstream>

namespace loraicn {
namespace {

Time parseTime(const std::string& word, Time tick) {
    static const std::map<std::string, double> kSeconds{
        {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    std::istringstream in(word);
    double number = 0;
    std::string unit;
    std::string rest;
    if (!(in >> number >> unit) || in >> rest || !kSeconds.contains(unit) || number < 0 ||
        number * kSeconds.at(unit) >= toSeconds(kEndOfTime / 2))
        throw DecodeError(text('"', word, "\" is not a time in ms, s, min, h or d"));
    return fromSeconds(number * kSeconds.at(unit), tick);
}

std::vector<Interval> parseStretches(const std::string& list, Time tick) {
    std::vector<Interval> stretches;
    for (const std::string& entry : split(list, ",")) {
        const auto dots = entry.find("..");
        if (dots == std::string::npos)
            throw DecodeError(text('"', entry, R"(" is not a stretch of time like "10min..1h")"));
        const Interval stretch{parseTime(entry.substr(0, dots), tick),
                               parseTime(entry.substr(dots + 2), tick)};
        if (stretch.length() <= Time{0} ||
            (!stretches.empty() && stretch.start < stretches.back().end))
            throw DecodeError(text("the times must rise, but do not at \"", entry, '"'));
        stretches.push_back(stretch);
    }
    return stretches;
}

}  // namespace

Timetable::Timetable(const Parameters& parameters, const std::string& list,
                     const std::string& period)
    : stretches_(parameters.parsed(
          list,
          [&](const std::string& value) { return parseStretches(value, parameters.tick()); })),
      period_(parameters.period(period)) {
    if (!empty() && stretches_.back().end > period_)
        throw ParameterError({period, list}, text(list, " go on for longer than ", period));
}

Interval Timetable::from(Time time) const {
    Time round = time - (time % period_);
    auto next = std::partition_point(stretches_.begin(), stretches_.end(),
                                     [&](Interval each) { return each.end <= time - round; });
    if (next == stretches_.end()) {
        if (empty() || period_ == kNever) return {kNever, kNever};
        round += period_;
        next = stretches_.begin();
    }
    return {round + next->start, round + next->end};
}

}  // namespace loraicn
