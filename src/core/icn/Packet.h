// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>

#include "core/icn/Foreign.h"
#include "core/icn/Name.h"
#include "core/kernel/Fields.h"
#include "core/kernel/Time.h"

namespace loraicn {

struct Interest {
    Name name;
    std::uint32_t nonce = 0;
    Time lifetime = kNever;  ///< With kNever the field is left out, and each forwarder decides.

    Bytes signature = {};                         ///< Of the reading or command that it brings.
    std::shared_ptr<const Foreign> foreign = {};  ///< Null if it was made in the model.

    /// Compares what the model reads, and not the bytes.
    bool operator==(const Interest& other) const {
        return name == other.name && nonce == other.nonce && lifetime == other.lifetime &&
               signature == other.signature;
    }
};

struct Data {
    Name name;
    Bytes content;
    /// ContentType NACK: it tells why there is no Data, satisfies the Interest and is never cached.
    bool isNotice = false;
    Bytes signature = {};  ///< As long as a real one, but no cryptography runs.
    std::shared_ptr<const Foreign> foreign = {};  ///< Null if it was made in the model.

    /// Compares what the model reads, and not the bytes.
    bool operator==(const Data& other) const {
        return name == other.name && content == other.content && isNotice == other.isNotice &&
               signature == other.signature;
    }
};

/// A producer's notice that it has Data of this name, to be fetched by an Interest.
struct Indication {
    Name name;
    std::uint32_t nonce = 0;

    bool operator==(const Indication&) const = default;
};

/// An Interest sent back because it can go no further (NDNLPv2).
struct Nack {
    enum class Reason : std::uint8_t { None = 0, Congestion = 50, Duplicate = 100, NoRoute = 150 };

    Interest interest;
    Reason reason = Reason::NoRoute;

    bool operator==(const Nack&) const = default;
};

using Packet = std::variant<Interest, Data, Indication, Nack>;

inline const Name& nameOf(const Packet& packet) {
    if (const auto* interest = std::get_if<Interest>(&packet)) return interest->name;
    if (const auto* data = std::get_if<Data>(&packet)) return data->name;
    if (const auto* indication = std::get_if<Indication>(&packet)) return indication->name;
    return std::get<Nack>(packet).interest.name;
}
/// Whether it was made outside the model, and so must keep its bytes.
bool isForeign(const Packet& packet);
std::string labelOf(const Packet& packet);
void describePacket(const Packet& packet, Fields& fields);

}  // namespace loraicn
