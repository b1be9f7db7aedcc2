// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace loraicn {

/// Octets. A std::string holds short ones, as nearly all names and readings are, without the heap.
using Bytes = std::string;
using BytesView = std::string_view;

inline void appendLittleEndian(Bytes& out, std::uint64_t value, std::size_t width) {
    for (std::size_t i = 0; i < width; ++i) out.push_back(static_cast<char>(value >> (8 * i)));
}

inline void appendBigEndian(Bytes& out, std::uint64_t value, std::size_t width) {
    for (std::size_t i = width; i > 0; --i)
        out.push_back(static_cast<char>(value >> (8 * (i - 1))));
}

inline std::uint64_t readBigEndian(BytesView bytes) {
    std::uint64_t value = 0;
    for (const char byte : bytes) value = (value << 8) | static_cast<std::uint8_t>(byte);
    return value;
}

inline std::string toHex(BytesView bytes) {
    constexpr std::string_view kDigits = "0123456789ABCDEF";
    std::string hex;
    for (const char byte : bytes) {
        hex += kDigits[static_cast<std::uint8_t>(byte) >> 4];
        hex += kDigits[static_cast<std::uint8_t>(byte) & 15];
    }
    return hex;
}

}  // namespace loraicn
