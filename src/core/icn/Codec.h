// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/icn/Packet.h"

namespace loraicn {

/// Data goes unsigned, as from CCN-lite: a digest SignatureInfo and an empty SignatureValue.
Bytes encodePacket(const Packet& packet);

/// Equal to encodePacket(packet).size(), without encoding.
std::size_t encodedSize(const Packet& packet);

/// Skips the fields that the model does not use. Throws DecodeError.
Packet decodePacket(BytesView bytes);

/// An InterestLifetime is in whole milliseconds on the wire.
std::uint64_t wireLifetime(Time lifetime);
Time lifetimeFromWire(BytesView milliseconds);

}  // namespace loraicn
