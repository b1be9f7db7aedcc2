// SPDX-License-Identifier: MIT
// The trace of a run, for the log, the sequence chart and the timeline.
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "embedded/python/Bindings.h"

namespace nb = nanobind;

namespace loraicn::embedded {
namespace {

struct StampedEvent : TraceEvent {
    double time;
    std::string module;
};

void observe(Simulation& simulation, const std::function<void(StampedEvent)>& observer,
             double start) {
    simulation.loop().logFrom(fromSeconds(start));
    simulation.observer = [=](Time time, const std::string& path, const TraceEvent& event) {
        observer({event, toSeconds(time), path});
    };
}

}  // namespace

void bindTrace(nb::module_& module, nb::class_<Simulation>& simulation) {
    nb::class_<StampedEvent>(module, "TraceEvent")
        .def_ro("time", &StampedEvent::time)
        .def_ro("module", &StampedEvent::module)
        .def_prop_ro("kind", [](const StampedEvent& self) { return nameOf(self.kind); })
        .def_ro("items", &StampedEvent::items)
        .def_ro("label", &StampedEvent::label)
        .def_ro("cause", &StampedEvent::cause)
        .def_ro("link", &StampedEvent::link)
        .def_prop_ro("duration", [](const StampedEvent& self) { return toSeconds(self.duration); })
        .def_ro("channel", &StampedEvent::channel)
        .def_ro("gts", &StampedEvent::gts)
        .def_ro("sender", &StampedEvent::sender)
        .def_ro("receiver", &StampedEvent::receiver)
        .def_prop_ro("sentence", [](const StampedEvent& self) { return sentenceOf(self); });
    simulation.def("observe", observe, nb::arg("observer"), nb::arg("start") = 0.0);
}

}  // namespace loraicn::embedded
