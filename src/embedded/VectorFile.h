// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include "core/kernel/Time.h"

namespace loraicn::embedded {

/// Appends data lines (vector id, event, time, value) to a .vec file that already has its header.
/// Each vector's lines go out in blocks, which keeps the file's index small.
class VectorFile {
public:
    /// Lines from before this are kept only while they fill less than a block.
    void open(const std::string& path);

    void add(std::size_t vector, std::uint64_t event, Time time, double value);
    /// Throws std::system_error if anything could not be written.
    void close();

private:
    void write(std::string& block);

    std::string path_;
    std::ofstream out_;
    std::vector<std::string> blocks_;
};

}  // namespace loraicn::embedded
