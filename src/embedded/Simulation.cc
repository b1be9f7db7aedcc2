// SPDX-License-Identifier: MIT
#include "embedded/Simulation.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <system_error>

namespace loraicn::embedded {
namespace {

std::string& appendNumber(std::string& line, double value) {
    std::array<char, 32> digits{};
    // Most scalars are small counts, for which the shortest text of a double takes long to find.
    if (value >= 0 && value < 1e4 && value == std::floor(value) && !std::signbit(value))
        return line.append(
            digits.begin(),
            std::to_chars(digits.begin(), digits.end(), static_cast<int>(value)).ptr);
    const double withoutSignOfNan = std::isnan(value) ? std::abs(value) : value;
    return line.append(digits.begin(),
                       std::to_chars(digits.begin(), digits.end(), withoutSignOfNan).ptr);
}

}  // namespace

bool Simulation::Scalar::isPlain() const {
    return !name.empty() && std::ranges::all_of(name, [](char letter) {
        return letter > '#' && letter <= '~' && letter != '\\';
    });
}

Module& Simulation::addModule(Module* parent, std::string name,
                              std::shared_ptr<const Definition> definition, Settings settings,
                              Rng rng) {
    Module& module = modules_.emplace_back(*this, modules_.size(), parent, std::move(name),
                                           std::move(definition), std::move(settings), rng);
    if (parent != nullptr) parent->adopt(module);
    return module;
}

std::size_t Simulation::addCopy(const Module& original, std::string name, std::uint64_t seedSet) {
    const std::size_t first = modules_.size();
    const std::size_t distance = first - original.number();
    Module& root = modules_.emplace_back(first, original.parent(), std::move(name), original);
    original.parent()->adopt(root);
    // A stream's key takes in its path letter by letter, so the parent's key is most of the way.
    root.rng() = Rng::forModule(seedSet, root.path());
    for (std::size_t number = original.number() + 1;; ++number) {
        const Module& part = modules_[number];
        if (part.parent()->number() < original.number()) break;
        Module& parent = modules_[part.parent()->number() + distance];
        modules_.emplace_back(number + distance, &parent, part.name(), part).rng() =
            parent.rng().further(".").further(part.name());
    }
    copies_.push_back({first, original.number(), modules_.size() - first});
    return first;
}

void Simulation::connectCopies() {
    for (const Copy& copy : std::exchange(copies_, {}))
        for (std::size_t part = 0; part < copy.count; ++part)
            modules_[copy.first + part].copyConnections(modules_[copy.firstOriginal + part]);
}

void Simulation::appendScalarsTo(const std::string& path, const std::string& summaries,
                                 bool withPlain, const std::string& ending) const {
    std::ofstream out(path, std::ios::app | std::ios::binary);
    std::string lines;
    const auto flushIfLong = [&] {
        if (lines.size() < 1 << 16) return;
        out << lines;
        lines.clear();
    };
    std::string start;
    for (const Module& module : modules_) {
        if (module.absent || module.statistics().empty()) continue;
        module.appendPathTo(start.assign("scalar "));
        for (const Statistic& statistic : module.statistics()) {
            for (const auto& [recorder, before, after] : statistic.layout().lines) {
                const double value = statistic.result(recorder, loop_.now());
                appendNumber(lines.append(start).append(before), value).append(after);
            }
        }
        flushIfLong();
    }
    lines += summaries;
    for (const Scalar& scalar : scalars_) {
        if (!withPlain || !scalar.isPlain()) continue;
        scalar.module->appendPathTo(lines.append("scalar "));
        appendNumber(lines.append(" ").append(scalar.name).append(" "), scalar.value).append("\n");
        if (!scalar.unit->empty()) lines.append("attr unit ").append(*scalar.unit).append("\n");
        flushIfLong();
    }
    out << lines << ending;
    out.close();
    if (!out) throw std::system_error(errno, std::generic_category(), path);
}

VectorId Simulation::addVector(const std::string& module, const std::string& name) {
    addedVectors_.emplace_back(module, name);
    return static_cast<VectorId>(recorder_.nextVector());
}

std::optional<Refusal> Simulation::setUp() {
    const Module* current = nullptr;
    try {
        for (Module& module : modules_) {
            current = &module;
            module.construct();
        }
        for (const auto& stage : kSetUpStages) {
            for (const Module& module : modules_) {
                current = &module;
                if (module.absent && &stage == &kSetUpStages.back()) continue;
                if (Component* component = module.component()) (component->*stage)();
            }
        }
    } catch (const ParameterError& error) {
        return Refusal{current->path(), error.parameters(), error.what(),
                       dynamic_cast<const Unschedulable*>(&error) != nullptr};
    } catch (const std::exception& error) {
        // A user's class may well throw a standard error. Other exceptions pass, because they may
        // come from a callback into Python.
        const bool isStandard = dynamic_cast<const std::logic_error*>(&error) != nullptr ||
                                dynamic_cast<const std::runtime_error*>(&error) != nullptr;
        if (pluginComponents.empty() || !isStandard) throw;
        return Refusal{current->path(), {}, error.what(), false};
    }
    return {};
}

void Simulation::finish() {
    for (const Module& module : modules_)
        if (Component* component = module.component(); component != nullptr && !module.absent)
            component->finish();
    recorder_.vectors().close();
}

}  // namespace loraicn::embedded
