// SPDX-License-Identifier: MIT
#include "core/mapping/Fragmentation.h"

namespace loraicn {

Bytes FragmentPayload::encode() const {
    Bytes out = "\xC0";
    appendBigEndian(out, (std::uint64_t{tag} << 16) | (index << 8) | count, 4);
    return out + bytes;
}

std::vector<PayloadPtr> Fragmentation::split(const std::shared_ptr<const PacketPayload>& whole,
                                             std::size_t capacity) {
    if (capacity <= FragmentPayload::kHeaderSize) return {};
    const Bytes bytes = whole->encode();
    const std::size_t room = capacity - FragmentPayload::kHeaderSize;
    const std::size_t count = (bytes.size() + room - 1) / room;
    std::vector<PayloadPtr> pieces;
    for (std::size_t index = 0; index < count && count <= FragmentPayload::kMaxCount; ++index) {
        auto piece = std::make_shared<FragmentPayload>();
        piece->tag = nextTag_;
        piece->index = index;
        piece->count = count;
        piece->bytes = bytes.substr(index * room, room);
        piece->whole = whole;
        pieces.push_back(std::move(piece));
    }
    ++nextTag_;
    return pieces;
}

// The MAC keeps frames in order, so a gap means that the packet is lost, and frees its buffer.
std::optional<Packet> Fragmentation::add(Address source, const FragmentPayload& fragment,
                                         const Item& item) {
    const Key key{source, fragment.tag};
    if (fragment.index == 0 && buffers_.size() >= maxBuffers_) {
        host_.emit(failedSignal_, 1);
        drop_(item, Loss::QueueFull);
        return {};
    }
    const auto found = fragment.index == 0 ? buffers_.try_emplace(key).first : buffers_.find(key);
    if (found == buffers_.end()) {
        drop_(item, Loss::Expired);
        return {};
    }
    Buffer& buffer = found->second;
    timeouts_.cancel(buffer.timeout);
    if (buffer.next++ != fragment.index) {
        host_.emit(failedSignal_, 1);
        buffers_.erase(found);
        return {};
    }
    buffer.bytes += fragment.bytes;
    if (buffer.next < fragment.count) {
        buffer.timeout = timeouts_.add(after(host_.now(), timeout_), key);
        return {};
    }
    const Bytes bytes = std::move(buffers_.extract(found).mapped().bytes);
    return fragment.whole->form == PacketPayload::Form::Foreign ? fragment.whole->packet
                                                                : decompressPacket(bytes);
}

void Fragmentation::clear() {
    for (auto& [key, buffer] : buffers_) timeouts_.cancel(buffer.timeout);
    buffers_.clear();
}

}  // namespace loraicn
