// SPDX-License-Identifier: MIT
#include "core/icn/Name.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <iomanip>

#include "core/icn/Tlv.h"
#include "core/kernel/Errors.h"
#include "core/kernel/Text.h"

namespace loraicn {
namespace {

constexpr std::string_view kSequenceMark = "seq=";
constexpr std::string_view kKeywordMark = "32=";
constexpr std::uint32_t kLongestRange = 1'000'000;

std::uint32_t parseNumber(std::string_view digits, int base = 10) {
    std::uint32_t number = 0;
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
    if (error != std::errc{} || end != digits.data() + digits.size())
        throw DecodeError(text('"', digits, "\" is not a number"));
    return number;
}

Bytes unescape(std::string_view component) {
    Bytes bytes;
    for (std::size_t i = 0; i < component.size(); ++i) {
        if (component[i] == '%') {
            bytes += static_cast<char>(parseNumber(component.substr(i + 1, 2), 16));
            i += 2;
        } else {
            bytes += component[i];
        }
    }
    return bytes;
}

std::string escape(BytesView component) {
    std::string escaped;
    for (const char& byte : component) {
        const bool plain = std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
                           std::string_view("-._~").find(byte) != std::string_view::npos;
        escaped += plain ? std::string(1, byte) : '%' + toHex({&byte, 1});
    }
    return escaped;
}

void expand(const std::string& pattern, std::vector<Name>& names) {
    const auto open = pattern.find('{');
    if (open == std::string::npos) {
        if (names.size() >= kLongestRange) throw DecodeError("more than a million names");
        names.push_back(Name::fromUri(pattern));
        return;
    }
    const auto dots = pattern.find("..", open);
    const auto close = pattern.find('}', open);
    if (close == std::string::npos || dots > close)
        throw DecodeError(text('"', pattern, "\" needs a range like {001..14}"));
    const std::string first = pattern.substr(open + 1, dots - open - 1);
    const std::uint64_t last = parseNumber(pattern.substr(dots + 2, close - dots - 2));
    if (last < parseNumber(first))
        throw DecodeError(text("the range in \"", pattern, "\" is empty"));
    for (std::uint64_t number = parseNumber(first); number <= last; ++number)
        expand(text(pattern.substr(0, open), std::setfill('0'),
                    std::setw(static_cast<int>(first.size())), number, pattern.substr(close + 1)),
               names);
}

}  // namespace

Name Name::fromUri(const std::string& uri) {
    if (!uri.starts_with('/'))
        throw DecodeError(text("the name \"", uri, "\" must start with a slash"));
    Name name;
    for (const std::string& component : split(uri, "/")) {
        if (component.starts_with(kSequenceMark))
            name = name.withSequence(parseNumber(component.substr(kSequenceMark.size())));
        else if (component.starts_with(kKeywordMark))
            name = name.withKeyword(unescape(component.substr(kKeywordMark.size())));
        else
            name = name.withComponent(unescape(component));
    }
    return name;
}

Name Name::fromWire(BytesView components) {
    for (tlv::Reader reader(components); !reader.done();) reader.element();
    return {components, {}};
}

[[gnu::noinline]] void Name::release() const noexcept { pool::release(longBytes(), size()); }

[[gnu::noinline]] void Name::assign(BytesView start, BytesView rest) {
    const std::size_t length = start.size() + rest.size();
    const bool fits = length <= kLongestShort;
    words_ = {};
    char* bytes = static_cast<char*>(fits ? words_.data() : pool::allocate(length));
    std::ranges::copy(rest, std::ranges::copy(start, bytes).out);
    if (fits) return summarise(length);
    words_[0] = std::bit_cast<std::uintptr_t>(bytes);
    summary_ = (std::uint64_t{std::hash<BytesView>{}({bytes, length})} << 32) | length;
}

std::string Name::uri() const {
    std::string uri;
    for (tlv::Reader reader(wire()); !reader.done();) {
        const auto [type, value] = reader.element();
        if (type == tlv::kGenericComponent)
            uri += '/' + escape(value);
        else if (type == tlv::kSequenceComponent)
            uri += text('/', kSequenceMark, readBigEndian(value));
        else
            uri += text('/', type, '=', escape(value));
    }
    return uri.empty() ? "/" : uri;
}

Name Name::withSequence(std::uint32_t sequence) const {
    const auto byte = [=](int shift) { return static_cast<char>(sequence >> shift); };
    const std::array<char, 6> component{
        tlv::kSequenceComponent, 4, byte(24), byte(16), byte(8), byte(0)};
    if (size() + component.size() > kLongestShort)
        return {wire(), {component.data(), component.size()}};
    Name longer;
    longer.words_ = words_;
    std::memcpy(reinterpret_cast<char*>(longer.words_.data()) + size(), component.data(),
                component.size());
    longer.summarise(size() + component.size());
    return longer;
}

Name Name::with(std::uint32_t type, BytesView value) const {
    return {wire(), tlv::wrap(type, value)};
}

Name Name::withComponent(BytesView value) const { return with(tlv::kGenericComponent, value); }

Name Name::withKeyword(BytesView keyword) const { return with(tlv::kKeywordComponent, keyword); }

[[gnu::noinline]] std::optional<Name> Name::findKeyword(BytesView keyword) const {
    for (tlv::Reader reader(wire()); !reader.done();)
        if (const auto [type, value] = reader.element();
            type == tlv::kKeywordComponent && value == keyword)
            return fromWire(reader.rest());
    return {};
}

tlv::Element Name::last() const {
    tlv::Element component{};
    for (tlv::Reader reader(wire()); !reader.done();) component = reader.element();
    return component;
}

Name Name::parent() const {
    std::size_t last = 0;
    for (tlv::Reader reader(wire()); !reader.done(); reader.element())
        last = size() - reader.rest().size();
    return cutTo(last);
}

Name Name::commonPrefix(const Name& other) const {
    std::size_t common = 0;
    for (tlv::Reader reader(wire()); !reader.done();) {
        reader.element();
        const BytesView longer = wire().substr(0, size() - reader.rest().size());
        if (!other.wire().starts_with(longer)) break;
        common = longer.size();
    }
    return cutTo(common);
}

std::vector<Name> parseNames(const std::string& list) {
    std::vector<Name> names;
    for (const std::string& pattern : split(list)) expand(pattern, names);
    return names;
}

}  // namespace loraicn
