// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "core/icn/Tlv.h"
#include "core/kernel/Bytes.h"
#include "core/kernel/Pool.h"

namespace loraicn {

/// A hierarchical name, kept as its TLV components. One name is a prefix of another exactly if
/// its bytes are.
///
/// Every layer copies, compares and looks up names. So a short one lies in the object itself, where
/// three words are copied or compared at once, and each carries its hash.
class Name {
public:
    /// The root, "/".
    Name() = default;
    Name(const Name& other) : words_(other.words_), summary_(other.summary_) {
        if (isLong()) [[unlikely]]
            assign(other.wire(), {});
    }
    Name(Name&& other) noexcept : words_(other.words_), summary_(other.summary_) {
        if (isLong()) [[unlikely]]
            other.forget();
    }
    Name& operator=(const Name& other) {
        if (isLong() || other.isLong()) [[unlikely]]
            return *this = Name(other);
        words_ = other.words_;
        summary_ = other.summary_;
        return *this;
    }
    Name& operator=(Name&& other) noexcept {
        std::swap(words_, other.words_);
        std::swap(summary_, other.summary_);
        return *this;
    }
    ~Name() {
        if (isLong()) [[unlikely]]
            release();
    }

    /// Reads an NDN URI such as "/007/seq=3" or "/a%20b".
    static Name fromUri(const std::string& uri);
    static Name fromWire(BytesView components);

    std::string uri() const;
    BytesView wire() const {
        return {isLong() ? longBytes() : reinterpret_cast<const char*>(words_.data()), size()};
    }
    std::size_t hash() const { return summary_ >> 32; }

    /// This name and a sequence number, always four bytes wide so that frames do not grow.
    Name withSequence(std::uint32_t sequence) const;
    Name with(std::uint32_t type, BytesView value) const;
    Name withComponent(BytesView value) const;
    Name withKeyword(BytesView keyword) const;
    /// What follows the first keyword component of this value, if there is one.
    std::optional<Name> afterKeyword(BytesView keyword) const {
        if (!mayContain(tlv::kKeywordComponent)) return {};
        return findKeyword(keyword);
    }
    /// The first bytes, as a key to look up prefixes by. They may end within a component.
    Name cutTo(std::size_t length) const {
        if (isLong()) [[unlikely]]
            return {wire().substr(0, length), {}};
        Name prefix;
        prefix.words_ = wordsUpTo(length);
        prefix.summarise(length);
        return prefix;
    }
    /// What follows a prefix of this name.
    Name after(const Name& prefix) const { return fromWire(wire().substr(prefix.size())); }
    /// The last component; for the root, an empty one of type 0.
    tlv::Element last() const;
    /// All components but the last.
    Name parent() const;
    Name operator+(const Name& suffix) const { return {wire(), suffix.wire()}; }

    bool isRoot() const { return size() == 0; }
    bool isPrefixOf(const Name& other) const {
        if (size() > other.size()) return false;
        return other.isLong() ? other.wire().starts_with(wire())
                              : hasWords(other.wordsUpTo(size()));
    }
    Name commonPrefix(const Name& other) const;

    bool operator==(const Name& other) const {
        return summary_ == other.summary_ &&
               (isLong() ? wire() == other.wire() : hasWords(other.words_));
    }
    bool operator<(const Name& other) const {
        if (isLong() || other.isLong() || std::endian::native != std::endian::little)
            return wire() < other.wire();
        for (std::size_t i = 0; i < words_.size(); ++i)
            if (words_[i] != other.words_[i])
                return __builtin_bswap64(words_[i]) < __builtin_bswap64(other.words_[i]);
        return size() < other.size();
    }
    friend std::ostream& operator<<(std::ostream& out, const Name& name) {
        return out << name.uri();
    }

private:
    using Words = std::array<std::uint64_t, 3>;
    static constexpr std::size_t kLongestShort = sizeof(Words);

    Name(BytesView start, BytesView rest) { assign(start, rest); }
    /// Overwrites the members, without releasing what they refer to.
    void assign(BytesView start, BytesView rest);
    void release() const noexcept;
    void forget() {
        words_ = {};
        summary_ = 0;
    }
    std::optional<Name> findKeyword(BytesView keyword) const;

    std::size_t size() const { return static_cast<std::uint32_t>(summary_); }
    bool isLong() const { return size() > kLongestShort; }
    char* longBytes() const { return std::bit_cast<char*>(static_cast<std::uintptr_t>(words_[0])); }

    bool hasWords(const Words& words) const {
        return ((words_[0] ^ words[0]) | (words_[1] ^ words[1]) | (words_[2] ^ words[2])) == 0;
    }
    Words wordsUpTo(std::size_t length) const {
        static constexpr std::array<std::uint64_t, 6> kOnesThenZeros{~0ULL, ~0ULL, ~0ULL};
        Words mask;
        std::memcpy(mask.data(),
                    reinterpret_cast<const char*>(kOnesThenZeros.data()) + kLongestShort - length,
                    kLongestShort);
        return {words_[0] & mask[0], words_[1] & mask[1], words_[2] & mask[2]};
    }
    /// False only if no byte has this value. (x - 1) & ~x has its top bit set if a byte x is zero.
    bool mayContain(std::uint8_t byte) const {
        constexpr std::uint64_t kOnes = ~0ULL / 255;
        std::uint64_t found = 0;
        for (const std::uint64_t word : words_)
            found |= ((word ^ (kOnes * byte)) - kOnes) & ~(word ^ (kOnes * byte));
        return isLong() || (found & (kOnes << 7)) != 0;
    }
    /// For a short name. The factors are those of Rng; the root's summary comes out as zero.
    void summarise(std::size_t length) {
        const std::uint64_t sum = (words_[0] * 0x9e3779b97f4a7c15) +
                                  (words_[1] * 0xbf58476d1ce4e5b9) +
                                  (words_[2] * 0x94d049bb133111eb);
        summary_ = (((sum ^ (sum >> 32)) * 0x9e3779b97f4a7c15) & (~0ULL << 32)) | length;
    }

    Words words_{};              ///< The bytes and then zeros, or the address of a long name's.
    std::uint64_t summary_ = 0;  ///< The hash in the upper half, and the length in the lower.
};

/// Reads URIs separated by spaces. "/{008..10}" stands for /008, /009 and /010.
std::vector<Name> parseNames(const std::string& list);

}  // namespace loraicn

template <>
struct std::hash<loraicn::Name> {
    std::size_t operator()(const loraicn::Name& name) const noexcept { return name.hash(); }
};
