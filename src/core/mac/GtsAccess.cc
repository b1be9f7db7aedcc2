// SPDX-License-Identifier: MIT
#include "core/mac/GtsAccess.h"

#include <algorithm>

#include "core/phy/RadioMessages.h"

namespace loraicn {

GtsAccess::GtsAccess(Host& host, MacContext& mac)
    : host_(host), mac_(mac), capacity_(Parameters(host).integer("gtsQueueCapacity", 1)) {
    host_.emit(lengthSignal_, 0);
}

void GtsAccess::enqueue(MacFramePtr frame) {
    if (length_ >= capacity_) {
        mac_.discard(*frame, Loss::QueueFull);
        return;
    }
    Lane& lane = lanes_.at(frame->destination);
    lane.queue.push_back(std::move(frame));
    host_.emit(lengthSignal_, static_cast<double>(++length_));
    if (lane.queue.size() == 1) awaitSlot(lane);
}

void GtsAccess::awaitSlot(Lane& lane) {
    slots_.add(
        mac_.pan().superframes().gtsStartFrom(std::max(host_.now(), lane.freeFrom), lane.gts),
        &lane);
}

void GtsAccess::onSlot(Lane& lane) {
    mac_.toRadio(
        std::make_unique<TransmitRequest>(std::move(lane.queue.front()), mac_.pan().gtsChannel()));
    lane.queue.pop_front();
    lane.freeFrom = host_.now() + Time{1};
    host_.emit(lengthSignal_, static_cast<double>(--length_));
    if (!lane.queue.empty()) awaitSlot(lane);
}

}  // namespace loraicn
