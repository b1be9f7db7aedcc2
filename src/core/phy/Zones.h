// SPDX-License-Identifier: MIT
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "core/phy/LinkTable.h"

namespace loraicn {

struct Transmission;

/// Radios that have the same others within reach, and what has lately happened among those.
struct Zone {
    /// A radio in its reply window.
    struct Waiter {
        Radio* radio;
        Window window;
    };

    std::vector<Zone*> around;          ///< The zones within reach, itself included.
    std::vector<Radio*> radios;         ///< Of all those, in module order.
    std::vector<Radio*> gateways;       ///< Likewise.
    std::vector<Transmission*> recent;  ///< Sent in any of those, oldest first.
    std::vector<Waiter> waiters;        ///< In module order.
};

/// Divides a medium's radios so that none has to look at a frame from far away.
class Zones {
public:
    Zones() = default;
    Zones(const Zones&) = delete;
    Zones(Zones&&) noexcept = default;
    Zones& operator=(const Zones&) = delete;
    Zones& operator=(Zones&&) noexcept = default;
    ~Zones() = default;
    /// Squares whose side is the `horizon`. A radio that moves is within reach of all.
    Zones(std::span<Radio* const> radios, double horizon);
    /// Each group that the table's links hold together.
    Zones(std::span<Radio* const> radios, const LinkTable& table);

    Zone& of(const Radio& radio) const { return *byRadio_[radio.number()]; }

private:
    void listMembers(std::span<Radio* const> radios);

    std::deque<Zone> zones_;
    std::vector<Zone*> byRadio_;
};

}  // namespace loraicn
