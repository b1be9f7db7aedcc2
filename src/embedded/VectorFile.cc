// SPDX-License-Identifier: MIT
#include "embedded/VectorFile.h"

#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>

namespace loraicn::embedded {
namespace {

constexpr std::size_t kBlockSize = 16384;
constexpr std::size_t kLongestNumber = 24;
constexpr std::int64_t kPerSecond = 1'000'000'000;

template <class Number>
char* append(char* at, Number number, char separator) {
    at = std::to_chars(at, at + kLongestNumber, number).ptr;
    *at = separator;
    return at + 1;
}

}  // namespace

void VectorFile::open(const std::string& path) {
    path_ = path;
    out_.open(path, std::ios::app | std::ios::binary);
}

void VectorFile::add(std::size_t vector, std::uint64_t event, Time time, double value) {
    if (vector >= blocks_.size()) blocks_.resize(vector + 1);
    std::string& block = blocks_[vector];
    std::array<char, 5 * (kLongestNumber + 1)> line{};
    char* at = append(line.data(), vector, '\t');
    at = append(at, event, '\t');
    char* point = append(at, time.count() / kPerSecond, '.') - 1;
    // A leading 1 keeps the zeros of the fraction; it then takes the place of the point.
    at = append(point, kPerSecond + (time.count() % kPerSecond), '\t');
    *point = '.';
    at = append(at, value, '\n');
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
