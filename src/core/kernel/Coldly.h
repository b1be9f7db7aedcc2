// SPDX-License-Identifier: MIT
#pragma once

namespace loraicn {

/// Runs what is rare, such as wording a log line, in a function of its own. Inlined, it would cost
/// its caller registers and stack even when it does not run.
template <class Action>
[[gnu::cold, gnu::noinline]] void coldly(const Action& action) {
    action();
}

}  // namespace loraicn
