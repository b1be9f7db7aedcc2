// SPDX-License-Identifier: MIT
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/kernel/Registry.h"
#include "embedded/EventLoop.h"
#include "embedded/HugePages.h"
#include "embedded/Module.h"
#include "embedded/Recorder.h"

namespace loraicn::embedded {

/// A ParameterError, with the module that threw it.
struct Refusal {
    std::string module;
    std::vector<std::string> parameters;
    std::string cause;
    bool unschedulable;
};

/// One run on the embedded host.
class Simulation {
public:
    struct Options {
        Time resolution{1};
        Time warmupPeriod{};
        Time timeLimit = kNever;
    };
    /// One that a component has recorded by hand.
    struct Scalar {
        const Module* module;
        std::string name;
        double value;
        const std::string* unit;

        /// Whether a .sca file can have its name without quotes.
        bool isPlain() const;
    };

    explicit Simulation(Options options) : options_(options) {}
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    /// Add modules in OMNeT++'s order of initialisation: depth first, a parent before its children.
    Module& addModule(Module* parent, std::string name,
                      std::shared_ptr<const Definition> definition, Settings settings, Rng rng);
    /// Adds a sibling like `original`, with all that is inside it, and returns its number.
    std::size_t addCopy(const Module& original, std::string name, std::uint64_t seedSet);
    Module& module(std::size_t number) { return modules_.at(number); }
    /// Once the originals are connected.
    void connectCopies();
    /// Appends the scalars of all statistics, `summaries`, the plain ones of scalars() if asked
    /// for, and `ending`. Every node has a dozen plain ones, and Python would take twenty times as
    /// long over them. Throws std::system_error.
    void appendScalarsTo(const std::string& path, const std::string& summaries, bool withPlain,
                         const std::string& ending) const;
    void writeVectorsTo(const std::string& path) { recorder_.vectors().open(path); }

    /// Set before setUp() if nobody watches the run, so that it has to end by itself.
    bool unattended = false;
    /// The classes of the study's plug-ins, which are added before setUp().
    ComponentTable pluginComponents;
    /// Hears of every event of the trace, with its time and the path of its module.
    std::function<void(Time, const std::string&, const TraceEvent&)> observer;

    std::optional<Refusal> setUp();
    /// Runs at most `budget` events. False once the run is over.
    bool advance(std::uint64_t budget, Time limit = kNever) {
        hugePages_.extend();
        return loop_.advance(std::min(limit, options_.timeLimit), budget);
    }

    /// The components of one class, once they are set up.
    template <class Role>
    std::vector<Role*> all() const {
        std::vector<Role*> found;
        for (const Module& module : modules_)
            if (auto* role = dynamic_cast<Role*>(module.component())) found.push_back(role);
        return found;
    }
    void finish();

    EventLoop& loop() { return loop_; }
    const Options& options() const { return options_; }
    const std::deque<Scalar>& scalars() const { return scalars_; }
    const std::vector<std::string>& warnings() const { return warnings_; }

    Recorder& recorder() { return recorder_; }
    /// For a vector that no `@statistic` declares. It gets a number after those that one does.
    VectorId addVector(const std::string& module, const std::string& name);
    /// The module and name of each such vector, in the order of their numbers.
    const std::vector<std::pair<std::string, std::string>>& addedVectors() const {
        return addedVectors_;
    }
    void addScalar(const Module& module, const std::string& name, double value, const char* unit) {
        scalars_.push_back({&module, name, value, &*units_.insert(unit).first});
    }
    void addWarning(const std::string& message) { warnings_.push_back(message); }
    /// For some warnings, the module that first gave it and the parameters that it blames.
    using Culprits = std::map<std::string, std::pair<std::string, std::vector<std::string>>>;
    Culprits culpritsOfWarnings;

private:
    Options options_;
    HugePages hugePages_;
    EventLoop loop_;
    Recorder recorder_{loop_};
    std::deque<Module> modules_;
    /// Modules with consecutive numbers that were copied from others.
    struct Copy {
        std::size_t first;
        std::size_t firstOriginal;
        std::size_t count;
    };
    std::vector<Copy> copies_;
    std::vector<std::pair<std::string, std::string>> addedVectors_;
    std::deque<Scalar> scalars_;
    std::set<std::string> units_;
    std::vector<std::string> warnings_;
};

}  // namespace loraicn::embedded
