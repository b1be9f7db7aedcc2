// SPDX-License-Identifier: MIT
#pragma once

#include "core/icn/Face.h"
#include "core/kernel/Coldly.h"

namespace loraicn {

/// Counts and traces the packets of items that cross a link of a station.
class HopCounter {
public:
    HopCounter(Host& host, const char* link) : host_(host), link_(link) {}

    void sent(const Packet& packet, const Item& carried) const {
        const Item item = carried.original();
        if (!item.tracked()) return;
        const bool asks =
            std::holds_alternative<Interest>(packet) || std::holds_alternative<Indication>(packet);
        if (item.created >= warmUp_) host_.emit(asks ? requestSignal_ : replySignal_, 1);
        trace(TraceEvent::Kind::PacketSent, packet, item);
    }
    void received(const Packet& packet, const Item& item) const {
        trace(TraceEvent::Kind::PacketReceived, packet, item);
    }

private:
    void trace(TraceEvent::Kind kind, const Packet& packet, const Item& item) const {
        if (!host_.logging() || !item.tracked()) return;
        coldly([&] {
            host_.trace(
                {.kind = kind, .items = {item.id}, .label = labelOf(packet), .link = link_});
        });
    }

    Host& host_;
    const char* link_;
    const Time warmUp_ = host_.warmupPeriod();
    const Signal requestSignal_ = host_.signal("requestSent");
    const Signal replySignal_ = host_.signal("replySent");
};

}  // namespace loraicn
