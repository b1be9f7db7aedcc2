// SPDX-License-Identifier: MIT
#pragma once

#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "core/kernel/Time.h"

namespace loraicn {

template <class Part>
void print(std::ostream& out, const Part& part) {
    out << part;
}

inline void print(std::ostream& out, Time time) {
    if (time == kNever)
        out << "never";
    else if (time < std::chrono::seconds{1})
        out << toSeconds(time) * 1e3 << " ms";
    else
        out << toSeconds(time) << " s";
}

/// Joins anything printable. Being cold, it tells the compiler which code is not worth inlining.
template <class... Parts>
[[gnu::cold]] std::string text(const Parts&... parts) {
    std::ostringstream out;
    (print(out, parts), ...);
    return out.str();
}

/// The non-empty pieces of `whole` between any of the `separators`.
inline std::vector<std::string> split(std::string_view whole, std::string_view separators = " ") {
    std::vector<std::string> pieces;
    std::size_t end = 0;
    for (auto start = whole.find_first_not_of(separators); start != std::string_view::npos;
         start = whole.find_first_not_of(separators, end)) {
        end = whole.find_first_of(separators, start);
        pieces.emplace_back(whole.substr(start, end - start));
    }
    return pieces;
}

}  // namespace loraicn
