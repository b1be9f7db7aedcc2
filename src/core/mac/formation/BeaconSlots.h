// SPDX-License-Identifier: MIT
#pragma once

#include <map>

#include "core/kernel/Timer.h"
#include "core/mac/formation/Formation.h"

namespace loraicn {

/// A gateway's choice of a beacon slot. It listens for a beacon interval, claims a slot that no
/// neighbour has or hears, and chooses again if one objects.
class BeaconSlots {
public:
    BeaconSlots(Host& host, FormingMac& mac) : host_(host), mac_(mac) {}

    void start();
    void stop();
    void onBeacon(const MacFrame& beacon);
    void onCommand(Address source, const Command& command);
    void completeBeacon(PanDescriptor& descriptor);

private:
    void choose();
    void claim();

    Host& host_;
    FormingMac& mac_;
    int own_ = -1;
    int beaconsSent_ = 0;
    std::map<Address, int> neighbours_;
    std::uint64_t heardOf_ = 0;  ///< Slots in the neighbours' bitmaps and objections.
    Timer choice_{host_, "choose a beacon slot", [this] { choose(); }};
};

}  // namespace loraicn
