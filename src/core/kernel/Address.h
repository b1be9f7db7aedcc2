// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>

namespace loraicn {

/// A station on a shared link: its IEEE 802.15.4 short address.
using Address = std::uint16_t;

inline constexpr Address kBroadcast = 0xFFFF;

/// The other end of a point-to-point link, and the destination of an acknowledgement.
inline constexpr Address kNoAddress = 0xFFFE;
/// A network's first gateway has the address 0, and further ones count up from here.
inline constexpr Address kFirstExtraGateway = 65001;

inline bool isGateway(Address address) { return address == 0 || address >= kFirstExtraGateway; }

}  // namespace loraicn
