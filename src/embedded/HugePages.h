// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>

namespace loraicn::embedded {

/// Asks Linux to keep the heap of a large network in huge pages. Its events jump from node to node,
/// so with small pages nearly each of them waits for the translation of its addresses.
class HugePages {
public:
    HugePages();

    /// Covers what the heap has grown by, once that is worth the copy.
    void extend();

private:
    std::uintptr_t end_;  ///< Of the part that is covered, or that was there before.
};

}  // namespace loraicn::embedded
