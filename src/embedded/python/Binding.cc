// SPDX-License-Identifier: MIT
// The module loraicn._native. Its types are declared in scripts/loraicn/_native.pyi.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "embedded/Simulation.h"
#include "embedded/python/Bindings.h"

extern const char* const kSourceDigest;  // cmake/SourceDigest.cmake

namespace nb = nanobind;
using namespace nb::literals;

namespace loraicn::embedded {
namespace {

constexpr auto kOwnedByParent = nb::rv_policy::reference;

void bindFormulas(nb::module_& module) {
    nb::class_<Rng>(module, "Rng")
        .def_static("for_module", [](std::uint64_t seedSet, const std::string& path) {
            return Rng::forModule(seedSet, path);
        });
    nb::class_<Formula>(module, "Formula")
        .def(nb::init<double>())
        .def(nb::init<const std::string&, std::vector<Formula>>())
        .def("__call__", [](const Formula& formula, Rng& rng) { return formula(rng); });
}

template <class Kind>
nb::class_<Kind> bindMoments(nb::module_& module, const char* name) {
    return nb::class_<Kind>(module, name)
        .def_prop_ro("count", &Kind::count)
        .def_prop_ro("sum", &Kind::sum)
        .def_prop_ro("sum_of_squares", &Kind::sumOfSquares)
        .def_prop_ro("min", &Kind::min)
        .def_prop_ro("max", &Kind::max);
}

void bindStatistics(nb::module_& module) {
    bindMoments<EvenHistogram>(module, "EvenHistogram").def("bins", &EvenHistogram::bins);
    bindMoments<Histogram>(module, "Histogram").def("bins", [](const Histogram& histogram) {
        std::vector<std::pair<double, std::int64_t>> bins;
        for (const auto& bin : histogram.bins()) bins.emplace_back(bin.lowerEdge, bin.count);
        return bins;
    });
    nb::class_<Layout>(module, "Layout")
        .def(nb::init<std::string, std::vector<Layout::Line>, bool, bool, bool>());
    nb::class_<Statistic>(module, "Statistic")
        .def("histogram", &Statistic::histogram, nb::rv_policy::copy)
        .def("even_histogram", &Statistic::evenHistogram, nb::rv_policy::copy);
}

Setting toSetting(nb::handle value) {
    if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
    if (nb::isinstance<nb::int_>(value)) return nb::cast<std::int64_t>(value);
    if (nb::isinstance<nb::float_>(value)) return nb::cast<double>(value);
    if (nb::isinstance<nb::str>(value)) return nb::cast<std::string>(value);
    return nb::cast<Formula>(value);
}

/// The modules share it, and may outlive the Python object.
struct SharedDefinition {
    std::shared_ptr<Definition> definition;
};

void makeDefinition(SharedDefinition* self, std::optional<std::string> component,
                    const nb::dict& constants, const std::vector<std::string>& others,
                    const std::vector<std::string>& signals, std::vector<const Layout*> layouts) {
    auto made = std::make_shared<Definition>(std::move(component), signals, std::move(layouts));
    for (const std::string& name : others) made->addParameter(name, std::nullopt);
    for (const auto [name, value] : constants)
        made->addParameter(nb::cast<std::string>(name), toSetting(value));
    new (self) SharedDefinition{std::move(made)};
}

Module& addModule(Simulation& simulation, Module* parent, std::string name,
                  const SharedDefinition& shared, const nb::list& others, Rng rng) {
    Settings settings;
    for (const nb::handle value : others) settings.emplace_back(settings.size(), toSetting(value));
    return simulation.addModule(parent, std::move(name), shared.definition, std::move(settings),
                                rng);
}

/// A part is given by its place among the copy's modules, of which the copy itself is the first.
void addCopy(Simulation& simulation, const Module& original, std::string name,
             std::uint64_t seedSet, const nb::list& values,
             const std::vector<std::pair<std::size_t, Rng>>& streams) {
    const std::size_t first = simulation.addCopy(original, std::move(name), seedSet);
    for (const nb::handle each : values)
        simulation.module(first + nb::cast<std::size_t>(each[0]))
            .override(nb::cast<std::string>(each[1]), toSetting(each[2]));
    for (const auto& [part, stream] : streams) simulation.module(first + part).rng() = stream;
}

using ScalarRow = std::tuple<std::string, std::string, double, std::string>;

std::vector<ScalarRow> scalarsOf(const Simulation& simulation, bool withPlain) {
    std::vector<ScalarRow> rows;
    for (const Simulation::Scalar& each : simulation.scalars())
        if (withPlain || !each.isPlain())
            rows.emplace_back(each.module->path(), each.name, each.value, *each.unit);
    return rows;
}

void bindModules(nb::module_& module) {
    nb::class_<SharedDefinition>(module, "Definition")
        .def("__init__", makeDefinition, "component"_a.none(), "constants"_a, "others"_a,
             "signals"_a, "layouts"_a);
    nb::class_<Module>(module, "Module")
        .def_rw("absent", &Module::absent)
        .def(
            "statistic",
            [](const Module& self, std::size_t place) { return &self.statistics()[place]; },
            kOwnedByParent)
        .def("connect", [](Module& self, const std::string& gate, int index, Module& receiver,
                           const std::string& receiverGate, int receiverIndex) {
            self.connect(self.portFor(gate, index), receiver,
                         receiver.portFor(receiverGate, receiverIndex));
        });
}

// Other threads, such as the heartbeat of a Dask worker, go on meanwhile.
bool advance(Simulation& simulation, Time limit) {
    constexpr std::uint64_t kEventsBetweenSignalChecks = 500'000;
    const nb::gil_scoped_release released;
    return simulation.advance(kEventsBetweenSignalChecks, limit);
}

void run(Simulation& simulation, std::optional<double> until) {
    // Nothing stops this call, so the run must end once its sources have run dry.
    simulation.unattended = simulation.unattended || !until;
    while (advance(simulation, until ? fromSeconds(*until) : kNever))
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
    simulation.finish();
}

/// Seconds per event for timers that only set themselves again, as many as a small network has.
double idleEventCost(std::uint64_t events) {
    EventLoop loop;
    for (int period = 101; period < 133; ++period) {
        const auto id = static_cast<TimerId>(period - 101);
        loop.addTimer(Priority::Normal,
                      [&loop, id, period] { loop.schedule(id, loop.now() + Time{period}); });
        loop.schedule(id, Time{period});
    }
    const auto start = std::chrono::steady_clock::now();
    loop.advance(kNever, events);
    return toSeconds(std::chrono::steady_clock::now() - start) / static_cast<double>(events);
}

void bindSimulation(nb::module_& module) {
    nb::class_<Refusal>(module, "Refusal")
        .def_ro("module", &Refusal::module)
        .def_ro("parameters", &Refusal::parameters)
        .def_ro("cause", &Refusal::cause)
        .def_ro("unschedulable", &Refusal::unschedulable);
    nb::class_<Simulation> simulation(module, "Simulation");
    bindAir(module, simulation);
    bindTrace(module, simulation);
    bindScheduling(module, simulation);
    bindBridge(module, simulation);
    bindClients(module);
    bindDeployment(module, simulation);
    bindPlugins(module, simulation);
    simulation
        .def(
            "__init__",
            [](Simulation* self, double resolution, double warmup, double limit) {
                const Time tick = std::max(Time{1}, fromSeconds(resolution));
                new (self) Simulation({tick, fromSeconds(warmup, tick), fromSeconds(limit, tick)});
            },
            "resolution"_a, "warmup"_a, "limit"_a)
        .def_rw("unattended", &Simulation::unattended)
        .def("add_module", addModule, "parent"_a.none(), "name"_a, "definition"_a, "others"_a,
             "rng"_a, kOwnedByParent)
        .def("add_copy", addCopy)
        .def("module", &Simulation::module, kOwnedByParent)
        .def("connect_copies", &Simulation::connectCopies)
        .def("append_scalars_to",
             [](const Simulation& self, const std::filesystem::path& path,
                const std::string& summaries, bool withPlain, const std::string& ending) {
                 self.appendScalarsTo(path.string(), summaries, withPlain, ending);
             })
        .def("write_vectors_to",
             [](Simulation& self, const std::filesystem::path& path) {
                 self.writeVectorsTo(path.string());
             })
        .def("set_up", &Simulation::setUp)
        .def("run", run, "until"_a = nb::none())
        .def("scalars", scalarsOf, "with_plain"_a = true)
        .def_prop_ro("has_scalars", [](const Simulation& self) { return !self.scalars().empty(); })
        .def("added_vectors", &Simulation::addedVectors)
        .def("warnings", &Simulation::warnings)
        .def_ro("culprits_of_warnings", &Simulation::culpritsOfWarnings)
        .def("event_count", [](Simulation& self) { return self.loop().eventCount(); });
}

}  // namespace
}  // namespace loraicn::embedded

NB_MODULE(_native, module) {  // NOLINT: the macro's own code
    using namespace loraicn::embedded;
    bindFormulas(module);
    bindStatistics(module);
    bindModules(module);
    bindSimulation(module);
    bindCodecs(module);
    module.def("idle_event_cost", idleEventCost);
    nb::set_leak_warnings(false);  // layouts are cached until the process ends
    module.attr("SOURCE_DIGEST") = kSourceDigest;
}
