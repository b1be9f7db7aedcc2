// SPDX-License-Identifier: MIT
#pragma once

#include <string>

#include "core/kernel/Bytes.h"

namespace loraicn {

inline Bytes fromHex(const std::string& digits) {
    Bytes bytes;
    for (std::size_t i = 0; i < digits.size(); i += 2) {
        while (digits[i] == ' ') ++i;
        bytes += static_cast<char>(std::stoi(digits.substr(i, 2), nullptr, 16));
    }
    return bytes;
}

}  // namespace loraicn
