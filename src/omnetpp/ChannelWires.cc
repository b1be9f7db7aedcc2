// SPDX-License-Identifier: MIT
// Puts a Wire module in the place of each connection between two forwarders, and of its channel.
// scripts/loraicn/model/channels.py gives it the same name and values on the embedded host.
#include <omnetpp.h>

#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <typeinfo>

#include "core/kernel/Text.h"

namespace loraicn::opp {
namespace {

using omnetpp::cGate;
using omnetpp::cModule;
using omnetpp::cRuntimeError;

bool belongsToForwarder(const cGate& gate) {
    const omnetpp::cProperty* name = gate.getOwnerModule()->getProperties()->get("component");
    return name != nullptr && std::string_view(name->getValue("")) == "Forwarder";
}

/// The path of a gate without its `$o`, by which the ends of a link are sorted.
std::string keyOf(const cGate& gate) {
    const std::string index = gate.isVector() ? text('[', gate.getIndex(), ']') : "";
    return gate.getOwnerModule()->getFullPath() + "." + gate.getBaseName() + index;
}

/// By the names of the Wire's parameters.
std::map<std::string, double> valuesOf(const cGate& source) {
    const omnetpp::cChannel* channel = source.getChannel();
    const bool isIdeal =
        channel == nullptr || dynamic_cast<const omnetpp::cIdealChannel*>(channel) != nullptr;
    if (!isIdeal && typeid(*channel) != typeid(omnetpp::cDelayChannel) &&
        typeid(*channel) != typeid(omnetpp::cDatarateChannel))
        throw cRuntimeError("the channel at %s joins two forwarders, so it cannot have a C++ class",
                            source.getFullPath().c_str());
    if (!isIdeal && channel->par("disabled").boolValue())
        throw cRuntimeError("the channel at %s is disabled, which is not modelled",
                            source.getFullPath().c_str());
    const auto value = [&](const char* name) {
        return !isIdeal && channel->hasPar(name) ? channel->par(name).doubleValue() : 0.0;
    };
    return {{"delay", value("delay")},
            {"datarate", value("datarate") == 0 ? INFINITY : value("datarate")},
            {"loss", value("per")},
            {"bitErrorRate", value("ber")}};
}

void layWire(cModule& compound, cGate& forth, cGate& back) {
    const std::map<std::string, double> values = valuesOf(forth);
    if (values != valuesOf(back))
        throw cRuntimeError("the channels at %s and %s differ by direction, which is not modelled",
                            forth.getFullPath().c_str(), back.getFullPath().c_str());
    std::string name = std::string(forth.getOwnerModule()->getFullName()) + "_" +
                       back.getOwnerModule()->getFullName();
    std::erase_if(name, [](char letter) { return letter == '[' || letter == ']'; });
    while (compound.hasSubmodule(name.c_str()) || compound.hasSubmoduleVector(name.c_str()))
        name += '_';

    cModule* wire = omnetpp::cModuleType::get("loraicn.icn.Wire")->create(name.c_str(), &compound);
    for (const auto& [parameter, value] : values)
        wire->par(parameter.c_str()).setDoubleValue(value);
    wire->finalizeParameters();
    const auto splice = [&](cGate& source, const char* entrance, const char* outlet) {
        cGate* target = source.getNextGate();
        source.disconnect();
        source.connectTo(wire->gate(entrance));
        wire->gate(outlet)->connectTo(target);
    };
    splice(forth, "a$i", "b$o");
    splice(back, "b$i", "a$o");
    wire->buildInside();
}

void layWires(cModule& compound) {
    std::map<std::string, cGate*> sources;
    for (cModule::SubmoduleIterator child(&compound); !child.end(); ++child) {
        layWires(**child);
        for (cModule::GateIterator each(*child); !each.end(); ++each) {
            cGate& gate = **each;
            const cGate* next = gate.getNextGate();
            if (gate.getType() == cGate::OUTPUT && next != nullptr &&
                next->getOwnerModule() != &compound &&
                belongsToForwarder(*gate.getPathStartGate()) &&
                belongsToForwarder(*gate.getPathEndGate()))
                sources[keyOf(gate)] = &gate;
        }
    }
    while (!sources.empty()) {
        const auto forth = sources.extract(sources.begin());
        const auto back = sources.extract(keyOf(*forth.mapped()->getNextGate()));
        if (back.empty() || keyOf(*back.mapped()->getNextGate()) != forth.key())
            throw cRuntimeError("the connection from %s has none that leads back to that gate",
                                forth.key().c_str());
        layWire(compound, *forth.mapped(), *back.mapped());
    }
}

class WireLayer : public omnetpp::cISimulationLifecycleListener {
    void lifecycleEvent(omnetpp::SimulationLifecycleEventType event,
                        omnetpp::cObject* /*details*/) override {
        if (event == omnetpp::LF_POST_NETWORK_SETUP)
            layWires(*omnetpp::getSimulation()->getSystemModule());
    }
};

EXECUTE_ON_STARTUP(omnetpp::getEnvir()->addLifecycleListener(new WireLayer));  // NOLINT

}  // namespace
}  // namespace loraicn::opp
