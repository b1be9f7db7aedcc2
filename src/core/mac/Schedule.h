// SPDX-License-Identifier: MIT
#pragma once

#include <string>
#include <vector>

#include "core/mac/Cell.h"
#include "core/mac/MacService.h"

namespace loraicn {

/// One gateway's static schedule. Nodes form groups of as many as it has demodulators: each member
/// has a downlink slot of its own, and all share one uplink slot on different channels.
std::vector<Link> buildSchedule(Address gateway, const std::vector<Member>& nodes, int demodulators,
                                int firstChannel, bool transmitFirst);

/// Reads CSV with the columns sender, receiver, slot and channel. Throws DecodeError for links
/// that clash, or that `isLink` does not know.
std::vector<Link> parseSchedule(const std::string& csv, int channels, int demodulators,
                                const std::function<bool(const Link&)>& isLink);

/// Whether a gateway that has `present` in a slot, or its nodes, could not also have `wanted`.
bool clashes(const Link& wanted, const std::vector<Link>& present, int demodulators);

int slotsOf(const std::vector<Link>& schedule);

}  // namespace loraicn
