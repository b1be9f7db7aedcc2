// SPDX-License-Identifier: MIT
#include "core/kernel/Table.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <optional>

namespace loraicn {
namespace {

using Row = std::vector<std::string>;

Row fieldsOf(const std::string& line, char separator) {
    Row fields(1);
    bool quoted = false;
    for (const char letter : line) {
        if (letter == '"')
            quoted = !quoted;
        else if (letter == separator && !quoted)
            fields.emplace_back();
        else
            fields.back() += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    for (std::string& field : fields) {
        field.erase(0, field.find_first_not_of(" \t\r"));
        field.erase(field.find_last_not_of(" \t\r") + 1);
    }
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return fields;
}

std::optional<double> numberIn(std::string field, char separator) {
    if (separator != ',') std::replace(field.begin(), field.end(), ',', '.');
    std::istringstream in(field);
    double number = 0;
    if (in >> number && in.eof() && std::isfinite(number)) return number;
    return {};
}

/// Where each column is, if this row is the heading.
std::vector<std::size_t> placesIn(const Row& row, const std::vector<std::string>& columns) {
    std::vector<std::size_t> places;
    for (const std::string& column : columns) {
        const auto found = std::find_if(row.begin(), row.end(), [&](const std::string& field) {
            return field == column || field == column + " (m)";
        });
        if (found == row.end()) return {};
        places.push_back(found - row.begin());
    }
    return places;
}

}  // namespace

std::vector<TableRow> parseTable(const std::string& csv, const std::vector<std::string>& columns) {
    std::vector<std::pair<int, std::string>> lines;
    std::istringstream in(csv.starts_with("\xEF\xBB\xBF") ? csv.substr(3) : csv);
    int number = 0;
    for (std::string line; ++number, std::getline(in, line);)
        if (line.find_first_not_of(" \t\r,;\"") != std::string::npos && !line.starts_with('#'))
            lines.emplace_back(number, line);
    if (lines.empty()) return {};
    const std::string& last = lines.back().second;
    const auto odd = last.find_first_of(";\t");
    const char separator = odd < last.find_last_not_of(" \t\r") ? last[odd] : ',';

    std::vector<std::size_t> places;
    auto line = lines.begin();
    while (line != lines.end() && places.empty())
        places = placesIn(fieldsOf((line++)->second, separator), columns);
    const bool headed = !places.empty();
    if (!headed) {
        line = lines.begin();
        places.resize(columns.size());
        std::iota(places.begin(), places.end(), 0);
    }
    std::vector<TableRow> rows;
    for (; line != lines.end(); ++line) {
        const Row fields = fieldsOf(line->second, separator);
        if (!headed && fields.size() != columns.size())
            throw errorIn(line->first, "it has ", fields.size(), " values; give ", columns.size(),
                          ", or a heading that starts the column ", columns.front());
        TableRow& row = rows.emplace_back(TableRow{line->first, {}});
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const std::string field = places[i] < fields.size() ? fields[places[i]] : "";
            const auto value = numberIn(field, separator);
            if (!value)
                throw errorIn(row.line, columns[i], " is \"", field, "\", which is not a number");
            row.values.push_back(*value);
        }
    }
    return rows;
}

}  // namespace loraicn
