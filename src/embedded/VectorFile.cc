// SPDX-License-Identifier: MIT
#include "embedded/VectorFile.h"

#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>

namespace loraicn::embedded {
namespace {

constexpr std::size_t kBlockSize = 16384;
constexpr std::int64_t kPerSecond = 1'000'000'000;

template <class Number>
void append(std::string& out, Number number, char separator) {
    std::array<char, 32> digits{};
    out.append(digits.data(),
               std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
    out += separator;
}

}  // namespace

void VectorFile::open(const std::string& path) {
    path_ = path;
    out_.open(path, std::ios::app | std::ios::binary);
}

void VectorFile::add(std::size_t vector, std::uint64_t event, Time time, double value) {
    if (vector >= blocks_.size()) blocks_.resize(vector + 1);
    std::string& block = blocks_[vector];
    append(block, vector, '\t');
    append(block, event, '\t');
    append(block, time.count() / kPerSecond, '.');
    // A leading 1 keeps the zeros of the fraction; it then takes the place of the point.
    block.pop_back();
    const std::size_t point = block.size();
    append(block, kPerSecond + (time.count() % kPerSecond), '\t');
    block[point] = '.';
    append(block, value, '\n');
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
