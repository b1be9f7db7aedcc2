// SPDX-License-Identifier: MIT
#include "embedded/VectorFile.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>

namespace loraicn::embedded {
namespace {

constexpr std::size_t kBlockSize = 16384;
constexpr std::size_t kLongestNumber = 24;
constexpr std::uint64_t kPerSecond = 1'000'000'000;

/// From "000" to "999".
constexpr auto kTriples = [] {
    std::array<std::array<char, 3>, 1000> triples{};
    for (int number = 0; number < 1000; ++number)
        triples[number] = {static_cast<char>('0' + (number / 100)),
                           static_cast<char>('0' + (number / 10 % 10)),
                           static_cast<char>('0' + (number % 10))};
    return triples;
}();

char* appendTriple(char* at, std::uint64_t number) {
    return std::ranges::copy(kTriples[number], at).out;
}

char* appendWhole(char* at, std::uint64_t number) {
    if (number >= 1000) return appendTriple(appendWhole(at, number / 1000), number % 1000);
    if (number >= 100) *at++ = kTriples[number][0];
    if (number >= 10) *at++ = kTriples[number][1];
    *at++ = kTriples[number][2];
    return at;
}

/// Whole seconds, a point and nine digits.
char* appendTime(char* at, std::uint64_t nanoseconds) {
    const auto fraction = static_cast<std::uint32_t>(nanoseconds % kPerSecond);
    at = appendWhole(at, nanoseconds / kPerSecond);
    *at++ = '.';
    at = appendTriple(appendTriple(at, fraction / 1'000'000), fraction / 1000 % 1000);
    return appendTriple(at, fraction % 1000);
}

/// Most values are times. With at most 14 digits, their nanoseconds are the shortest text that
/// reads back as the same number, and so what std::to_chars takes five times as long to find.
char* appendValue(char* at, double value) {
    const bool isOrdinary = value >= 1e-3 && value < 1e5;
    const auto nanoseconds = isOrdinary ? static_cast<std::int64_t>(value * 1e9) : 0;
    for (const std::int64_t candidate : {nanoseconds, nanoseconds + 1}) {
        if (!isOrdinary || toSeconds(Time{candidate}) != value) continue;
        at = appendTime(at, candidate);
        while (at[-1] == '0') --at;
        return at[-1] == '.' ? at - 1 : at;
    }
    return std::to_chars(at, at + kLongestNumber, value).ptr;
}

}  // namespace

void VectorFile::open(const std::string& path) {
    path_ = path;
    out_.open(path, std::ios::app | std::ios::binary);
}

void VectorFile::add(std::size_t vector, std::uint64_t event, Time time, double value) {
    if (vector >= blocks_.size()) blocks_.resize(vector + 1);
    std::string& block = blocks_[vector];
    std::array<char, 5 * (kLongestNumber + 1)> line;
    char* at = appendWhole(line.data(), vector);
    *at++ = '\t';
    at = appendWhole(at, event);
    *at++ = '\t';
    at = appendTime(at, time.count());
    *at++ = '\t';
    at = appendValue(at, value);
    *at++ = '\n';
    block.append(line.data(), at - line.data());
    if (block.size() >= kBlockSize) write(block);
}

void VectorFile::write(std::string& block) {
    if (!path_.empty() && !(out_ << block))
        throw std::system_error(errno, std::generic_category(), path_);
    block.clear();
}

void VectorFile::close() {
    if (path_.empty()) return;
    for (std::string& block : blocks_) write(block);
    out_.close();
    if (!out_) throw std::system_error(errno, std::generic_category(), path_);
}

}  // namespace loraicn::embedded
