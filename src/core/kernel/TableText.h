// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "core/kernel/Numeral.h"
#include "core/kernel/Table.h"

// How spreadsheets and people write CSV: what the readers of Table.h and Sheet.h share.
namespace loraicn::table_text {

using Cells = std::vector<std::string>;

struct TextLine {
    int number;
    std::string text;

    bool hasHash() const { return text[text.find_first_not_of(" \t")] == '#'; }
    /// Behind the #, and behind the blanks after it.
    std::string uncommented() const {
        return text.substr(std::min(text.find_first_not_of("# "), text.size()));
    }
};

/// Where the wanted columns are.
struct TableLayout {
    char separator = ',';
    std::vector<std::size_t> places;
    std::size_t width = 0;  ///< Of the heading, or 0 without one.
    int headingLine = 0;
};

inline constexpr std::array kSeparators{';', '\t', ',', '|'};

/// Those that hold anything. A quoted cell that spans several is joined into one.
std::vector<TextLine> linesOf(const std::string& csv);
Cells fieldsOf(const std::string& line, char separator);
/// In lower case and without spaces.
std::string folded(std::string field);
/// Whether one letter is wrong, missing, added or swapped. Short words differ so by design.
bool isSlipOf(std::string_view typed, std::string_view word);
bool hasNumbers(const Cells& fields, const TableLayout& layout);
bool isRowOfTotals(const TextLine& line, const TableLayout& layout);
/// What a spreadsheet saves in the place of a value that it cannot compute or show.
bool isSpreadsheetError(const std::string& field);
DecodeError ambiguityIn(int line, const std::string& column, const std::string& field);

/// A # starts a comment, but also a name such as #1.
class CommentRule {
public:
    CommentRule(const std::vector<TextLine>& body, const TableLayout& layout) : layout_(layout) {
        for (const TextLine& line : body) {
            if (line.hasHash()) continue;
            hasPlainRows_ = true;
            const Cells fields = fieldsOf(line.text, layout.separator);
            hasNumberedRows_ |= !fields.empty() && Numeral(fields[0]).isNumber();
        }
    }

    bool isComment(const TextLine& line) const {
        if (!line.hasHash()) return false;
        Cells fields = fieldsOf(line.text, layout_.separator);
        const std::string first = fields[0];
        if (fields.size() > 1 && isSpreadsheetError(first)) return false;
        if (std::ranges::count(layout_.places, 0) > 0) {
            // Here the # stands where a number belongs, which fills a column that is too narrow.
            fields[0].assign(1, '0');
            const bool overflows = first.size() > 2 && first.find_first_not_of('#') == first.npos;
            return !overflows || !hasNumbers(fields, layout_);
        }
        if (!hasNumbers(fields, layout_)) return true;
        if (!hasPlainRows_) return false;
        if (first.starts_with("# ")) return true;
        if (Numeral(first.substr(1)).isNumber() && !hasNumberedRows_) return false;
        throw errorIn(line.number, first, " may name a row or start a comment; write \"", first,
                      "\" in quotes for a row, or # and a space for a comment");
    }

private:
    const TableLayout& layout_;
    bool hasPlainRows_ = false;
    bool hasNumberedRows_ = false;
};

/// Whether 1,200 is more or less than a thousand, as far as the other numbers of a table show it.
class DecimalMark {
public:
    DecimalMark(const std::vector<Cells>& rows, char separator) : separator_(separator) {
        for (const std::string& field : rows | std::views::join) {
            const Numeral numeral(field);
            point_ |= !numeral.withComma;
            comma_ |= !numeral.withPoint;
            allHaveThreeDecimals_ &= numeral.isAmbiguous() && field.find('.') != field.npos;
        }
    }

    std::optional<double> read(const std::string& field) const {
        const Numeral numeral(field);
        if (!numeral.isAmbiguous())
            return numeral.withPoint ? numeral.withPoint : numeral.withComma;
        if (point_ != comma_) return point_ ? numeral.withPoint : numeral.withComma;
        // Where the point groups thousands, spreadsheets separate columns with semicolons or tabs.
        // A program that prints three decimals gives them to every number.
        const bool usual = separator_ == ',' || (separator_ != ';' && allHaveThreeDecimals_);
        if (usual && !comma_ && field.find('.') != std::string::npos) return numeral.withPoint;
        return {};
    }

private:
    char separator_;
    bool point_ = false;
    bool comma_ = false;
    bool allHaveThreeDecimals_ = true;
};

}  // namespace loraicn::table_text
