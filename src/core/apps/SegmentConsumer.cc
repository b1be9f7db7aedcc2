// SPDX-License-Identifier: MIT
#include "core/apps/SegmentConsumer.h"

namespace loraicn {

void SegmentedObject::offer(const Data& data) {
    const BytesView wire = data.name.wire();
    if (wire.size() < 4) return;
    const std::size_t index = readBigEndian(wire.substr(wire.size() - 4));
    if (index < segments.size() && data.name == prefix.withSequence(index))
        segments[index] = data.content;
}

Bytes SegmentedObject::joined() const {
    Bytes bytes;
    for (const auto& segment : segments) bytes += segment.value();
    return bytes;
}

void SegmentConsumer::fetch(SegmentedObject& object) {
    object_ = &object;
    next_ = 0;
    failed_ = false;
    fillWindow();
}

void SegmentConsumer::onDone(const Name& /*name*/, const Data* data, const Item& /*item*/) {
    if (data != nullptr) object_->offer(*data);
    failed_ = failed_ || data == nullptr;
    --outstanding_;
    fillWindow();
}

void SegmentConsumer::fillWindow() {
    for (; !failed_ && outstanding_ < window_ && next_ < object_->segments.size(); ++next_) {
        if (object_->segments[next_]) continue;
        ++outstanding_;
        request(object_->prefix.withSequence(next_), {});
    }
    if (outstanding_ == 0) onFetched(!failed_);
}

}  // namespace loraicn
