// SPDX-License-Identifier: MIT
#include "core/mac/Schedule.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "core/kernel/Table.h"

namespace loraicn {

std::vector<Link> buildSchedule(Address gateway, const std::vector<Member>& nodes, int demodulators,
                                int firstChannel, bool transmitFirst) {
    std::vector<Link> links;
    int gts = 0;
    const auto addDownlinks = [&](std::span<const Member> group) {
        for (const Member& node : group)
            if (node.needs.receiveSlot)
                links.push_back({gateway, node.address, {gts++, firstChannel}});
    };
    for (std::span<const Member> rest(nodes); !rest.empty();) {
        const auto group = rest.first(std::min<std::size_t>(demodulators, rest.size()));
        rest = rest.subspan(group.size());
        if (!transmitFirst) addDownlinks(group);
        int channel = firstChannel;
        for (const Member& node : group)
            if (node.needs.transmitSlot) links.push_back({node.address, gateway, {gts, channel++}});
        if (channel != firstChannel) ++gts;
        if (transmitFirst) addDownlinks(group);
    }
    return links;
}

bool clashes(const Link& wanted, const std::vector<Link>& present, int demodulators) {
    int receptions = 1;
    for (const Link& other : present) {
        if (other.cell == wanted.cell || other.node() == wanted.node()) return true;
        if (other.gateway() != wanted.gateway()) continue;
        if (!other.isUplink() || !wanted.isUplink() || ++receptions > demodulators) return true;
    }
    return false;
}

std::vector<Link> parseSchedule(const std::string& csv, int channels, int demodulators,
                                const std::function<bool(const Link&)>& isLink) {
    std::vector<Link> links;
    std::map<int, std::vector<Link>> bySlot;
    for (const auto& [line, values] : parseTable(csv, {"sender", "receiver", "slot", "channel"})) {
        for (const double value : values)
            if (value < 0 || value >= kNoAddress || value != std::floor(value))
                throw errorIn(line, value, " is not a whole number from 0 to ", kNoAddress - 1);
        const Link link{static_cast<Address>(values[0]),
                        static_cast<Address>(values[1]),
                        {static_cast<int>(values[2]), static_cast<int>(values[3])}};
        if (!isLink(link))
            throw errorIn(line, link.sender, " and ", link.receiver,
                          " are not a node and its gateway");
        if (link.cell.channel >= channels)
            throw errorIn(line, "channels count from 0, and numGtsChannels is ", channels);
        if (clashes(link, bySlot[link.cell.gts], demodulators))
            throw errorIn(line, "in slot ", link.cell.gts,
                          " the channel or a radio is already taken");
        bySlot[link.cell.gts].push_back(link);
        links.push_back(link);
    }
    return links;
}

int slotsOf(const std::vector<Link>& schedule) {
    int slots = 0;
    for (const Link& link : schedule) slots = std::max(slots, link.cell.gts + 1);
    return slots;
}

}  // namespace loraicn
