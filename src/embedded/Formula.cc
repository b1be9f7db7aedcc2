// SPDX-License-Identifier: MIT
#include "embedded/Formula.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

namespace loraicn::embedded {
namespace {

using Operation = double (*)(Rng&, double, double);

double truncatedNormal(Rng& rng, double mean, double deviation) {
    for (int tries = 0; tries < 1'000'000; ++tries)
        if (const double value = rng.normal(mean, deviation); value >= 0) return value;
    throw std::invalid_argument("truncnormal() finds no value that is not negative");
}

double uniformInteger(Rng& rng, double low, double high) {
    if (const bool valid = low <= high && high - low < 0x1p32 - 1; !valid)
        throw std::invalid_argument("intuniform(a, b) needs a <= b");
    return low + rng.below(static_cast<std::uint32_t>(high - low + 1));
}

Operation operationNamed(const std::string& name) {
    static const std::map<std::string, Operation> kOperations{
        {"+", [](Rng&, double a, double b) { return a + b; }},
        {"-", [](Rng&, double a, double b) { return a - b; }},
        {"*", [](Rng&, double a, double b) { return a * b; }},
        {"/", [](Rng&, double a, double b) { return a / b; }},
        {"^", [](Rng&, double a, double b) { return std::pow(a, b); }},
        {"<", [](Rng&, double a, double b) { return a < b ? 1.0 : 0.0; }},
        {"<=", [](Rng&, double a, double b) { return a <= b ? 1.0 : 0.0; }},
        {">", [](Rng&, double a, double b) { return a > b ? 1.0 : 0.0; }},
        {">=", [](Rng&, double a, double b) { return a >= b ? 1.0 : 0.0; }},
        {"==", [](Rng&, double a, double b) { return a == b ? 1.0 : 0.0; }},
        {"!=", [](Rng&, double a, double b) { return a != b ? 1.0 : 0.0; }},
        {"min", [](Rng&, double a, double b) { return std::min(a, b); }},
        {"max", [](Rng&, double a, double b) { return std::max(a, b); }},
        {"trunc", [](Rng&, double a, double) { return std::trunc(a); }},
        {"uniform", [](Rng& rng, double a, double b) { return rng.uniform(a, b); }},
        {"exponential", [](Rng& rng, double a, double) { return rng.exponential(a); }},
        {"normal", [](Rng& rng, double a, double b) { return rng.normal(a, b); }},
        {"lognormal", [](Rng& rng, double a, double b) { return std::exp(rng.normal(a, b)); }},
        {"bernoulli", [](Rng& rng, double a, double) { return a > rng.unit() ? 1.0 : 0.0; }},
        {"truncnormal", truncatedNormal},
        {"intuniform", uniformInteger},
    };
    const auto found = kOperations.find(name);
    if (found == kOperations.end())
        throw std::invalid_argument(name + " cannot be applied to a random value");
    return found->second;
}

}  // namespace

Formula::Formula(const std::string& operation, std::vector<Formula> arguments) {
    if (operation == "?") {
        evaluate_ = [parts = std::move(arguments)](Rng& rng) {
            return parts.at(parts.at(0)(rng) != 0 ? 1 : 2)(rng);
        };
        return;
    }
    evaluate_ = [apply = operationNamed(operation), parts = std::move(arguments)](Rng& rng) {
        const double first = parts.at(0)(rng);
        const double second = parts.size() > 1 ? parts[1](rng) : 0;
        return apply(rng, first, second);
    };
}

}  // namespace loraicn::embedded
