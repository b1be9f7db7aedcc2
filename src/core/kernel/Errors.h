// SPDX-License-Identifier: MIT
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace loraicn {

/// Settings that cannot work. Names the parameters involved, the likeliest culprit first, so that
/// a host can point at the line that set it. Another module's parameter is `path.name`.
class ParameterError : public std::runtime_error {
public:
    [[gnu::cold]] ParameterError(std::vector<std::string> parameters, const std::string& cause)
        : std::runtime_error(cause), parameters_(std::move(parameters)) {}

    const std::vector<std::string>& parameters() const { return parameters_; }

private:
    std::vector<std::string> parameters_;
};

/// Valid settings whose schedule does not fit. Thrown during set-up, it ends the run normally.
class Unschedulable : public ParameterError {
public:
    using ParameterError::ParameterError;
};

/// Bytes or text that are not what they claim to be.
class DecodeError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace loraicn
