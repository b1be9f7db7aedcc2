// SPDX-License-Identifier: MIT
#pragma once

#include <inet/common/packet/Packet.h>
#include <inet/common/packet/chunk/FieldsChunk.h>
#include <inet/common/packet/chunk/SequenceChunk.h>

#include "core/phy/AirFrame.h"
#include "core/phy/Modulation.h"

// NOLINTNEXTLINE(misc-redundant-expression)
static_assert(INET_VERSION == 0x0405, "loraicn needs INET 4.5, as FLoRa 1.2.0 does");

namespace loraicn::opp {

/// One of our frames inside an INET packet, of which it is the last chunk.
class DsmeChunk : public inet::FieldsChunk {
public:
    DsmeChunk(AirFramePtr content, const Modulation& modulation)
        : frame(std::move(content)), modulation(modulation) {
        setChunkLength(inet::B(static_cast<std::int64_t>(frame->size())));
    }

    /// Null for another model's packet.
    static inet::Ptr<const DsmeChunk> in(const inet::Packet& packet) {
        const auto chunks = inet::dynamicPtrCast<const inet::SequenceChunk>(packet.peekAll());
        return chunks ? inet::dynamicPtrCast<const DsmeChunk>(chunks->getChunks().back()) : nullptr;
    }

    DsmeChunk* dup() const override { return new DsmeChunk(*this); }
    std::string str() const override { return frame->label(); }

    AirFramePtr frame;
    Modulation modulation;
};

}  // namespace loraicn::opp
