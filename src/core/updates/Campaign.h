// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>

#include "core/icn/Conventions.h"
#include "core/icn/Tlv.h"

// The messages of a firmware update, after SUIT. They have its sizes, but not its CBOR.
namespace loraicn::updates {

inline Name campaignPrefix() { return Name::fromUri("/fw"); }
inline Name manifestName() {
    return campaignPrefix().withKeyword(kMulticastKeyword).withComponent("m");
}
inline Name imageName() {
    return campaignPrefix().withKeyword(kMulticastKeyword).withComponent("i");
}
/// Where a node takes the notification.
inline Name inboxOf(const Name& node) { return node + campaignPrefix(); }

/// FNV-1a, in the place of a cryptographic digest.
inline std::uint32_t digestOf(BytesView bytes) {
    std::uint32_t digest = 2166136261U;
    for (const char byte : bytes) digest = (digest ^ static_cast<std::uint8_t>(byte)) * 16777619U;
    return digest;
}

template <std::size_t Count>
Bytes encodeWords(const std::array<std::uint32_t, Count>& words) {
    Bytes out;
    for (const std::uint32_t word : words) appendBigEndian(out, word, 4);
    return out;
}

template <std::size_t Count>
std::array<std::uint32_t, Count> decodeWords(BytesView bytes) {
    std::array<std::uint32_t, Count> words{};
    tlv::Reader reader(bytes);
    for (std::uint32_t& word : words)
        word = static_cast<std::uint32_t>(readBigEndian(reader.take(4)));
    return words;
}

/// The words of a notification. Times are seconds of the network's clock; without a multicast its
/// two are equal.
enum Notification : std::uint8_t {
    kCampaignStart,
    kMulticastStart,
    kMulticastEnd,
    kManifestSegments,
    kImageSegments,
    kNotificationWords
};
/// The first words of a manifest. The last stands for a good signature.
enum Manifest : std::uint8_t { kVersion, kDigest, kGenuine, kManifestWords };

}  // namespace loraicn::updates
