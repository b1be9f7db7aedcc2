// SPDX-License-Identifier: MIT
#include "core/mac/MacFrame.h"

namespace loraicn {
namespace {

constexpr unsigned kFramePending = 1U << 4;
constexpr unsigned kAckRequest = 1U << 5;
constexpr unsigned kPanIdCompression = 1U << 6;
constexpr unsigned kShortDestination = 2U << 10;
constexpr unsigned kVersion2015 = 2U << 12;
constexpr unsigned kShortSource = 2U << 14;

void appendDescriptor(Bytes& out, const PanDescriptor& pan, std::uint8_t sequence) {
    constexpr unsigned kFinalCapSlot = 8U << 8;
    constexpr unsigned kPanCoordinator = 1U << 14;
    constexpr unsigned kHopping = 1U << 4;
    constexpr unsigned kCapReduction = 1U << 6;
    appendLittleEndian(
        out, pan.beaconOrder | (pan.superframeOrder << 4) | kFinalCapSlot | kPanCoordinator, 2);
    appendLittleEndian(out, pan.pending.size(), 1);
    for (const Address address : pan.pending) appendLittleEndian(out, address, 2);
    appendLittleEndian(out,
                       pan.multisuperframeOrder | (pan.hops ? kHopping : 0) |
                           (pan.capReduction ? kCapReduction : 0),
                       1);
    appendBigEndian(out, pan.timestamp / std::chrono::microseconds{1}, 6);
    appendLittleEndian(out, 0, 2);  // timestamp offset
    appendLittleEndian(out, pan.beaconSlot, 2);
    appendLittleEndian(out, pan.bitmapSize(), 2);  // it is cut after its last set bit
    appendLittleEndian(out, pan.takenBeaconSlots, pan.bitmapSize());
    appendLittleEndian(out, 0, 1);  // hopping sequence id
    appendLittleEndian(out, sequence, 1);
    appendLittleEndian(out, 0, 2);  // channel offset
    appendLittleEndian(out, 0, 1);  // length of the channel offset bitmap
}

}  // namespace

std::uint16_t frameCheckSequence(BytesView bytes) {
    unsigned crc = 0;
    for (const char byte : bytes) {
        crc ^= static_cast<std::uint8_t>(byte);
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0x8408 : 0);
    }
    return static_cast<std::uint16_t>(crc);
}

std::size_t MacFrame::size() const {
    if (type == Type::Ack) return kAckSize;
    return (type == Type::Beacon ? kBeaconOverhead + descriptor.extraSize() : kDataOverhead) +
           (payload ? payload->size() : 0);
}

Bytes MacFrame::encode() const {
    unsigned control = static_cast<unsigned>(type) | kVersion2015;
    if (framePending) control |= kFramePending;
    if (ackRequest) control |= kAckRequest;
    if (type != Type::Ack) control |= kPanIdCompression | kShortDestination | kShortSource;

    Bytes out;
    appendLittleEndian(out, control, 2);
    appendLittleEndian(out, sequence, 1);
    if (type != Type::Ack)
        for (const std::uint16_t field : {panId, destination, source})
            appendLittleEndian(out, field, 2);
    if (type == Type::Beacon) appendDescriptor(out, descriptor, sequence);
    if (payload) out += payload->encode();
    appendLittleEndian(out, frameCheckSequence(out), 2);
    return out;
}

void MacFrame::visitItems(Address receiver, const ItemVisitor& visit) const {
    if (payload) payload->visitItems(receiver, visit);
}

std::string MacFrame::label() const {
    if (type == Type::Ack) return "ACK";
    if (type == Type::Beacon) return payload ? "Beacon with " + payload->label() : "Beacon";
    return payload->label();
}

void MacFrame::describe(Fields& fields) const {
    fields.add("size", size(), " B");
    fields.add("sequence", int{sequence});
    if (type != Type::Ack) {
        fields.add("PAN", panId);
        fields.add("source", source);
        fields.add("destination", destination == kBroadcast ? "broadcast" : text(destination));
        fields.add("ACK request", std::boolalpha, ackRequest);
    }
    if (type == Type::Beacon) {
        fields.add("SO, MO, BO", descriptor.superframeOrder, ", ", descriptor.multisuperframeOrder,
                   ", ", descriptor.beaconOrder);
        fields.add("CAP reduction", std::boolalpha, descriptor.capReduction);
        fields.add("broadcast pending", std::boolalpha, framePending);
    }
    if (payload) fields.group("payload", payload->label(), [&] { payload->describe(fields); });
    fields.add("bytes", toHex(encode()));
}

}  // namespace loraicn
