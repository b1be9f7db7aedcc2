// SPDX-License-Identifier: MIT
#include "embedded/Simulation.h"

namespace loraicn::embedded {

std::optional<Refusal> Simulation::setUp() {
    const Module* current = nullptr;
    try {
        for (Module& module : modules_) {
            current = &module;
            module.construct();
        }
        for (const auto stage : kSetUpStages) {
            for (const Module& module : modules_) {
                current = &module;
                if (module.absent && stage == &Component::start) continue;
                if (Component* component = module.component()) (component->*stage)();
            }
        }
    } catch (const ParameterError& error) {
        return Refusal{current->path(), error.parameters(), error.what(),
                       dynamic_cast<const Unschedulable*>(&error) != nullptr};
    }
    return {};
}

void Simulation::post(Module& receiver, Port port, MessagePtr message) {
    if (receiver.component() == nullptr)
        throw std::logic_error("a component may not send from its constructor");
    loop_.post(*receiver.component(), port, std::move(message));
}

void Simulation::finish() {
    for (const Module& module : modules_)
        if (Component* component = module.component(); component != nullptr && !module.absent)
            component->finish();
    if (vectors_) vectors_->close();
}

}  // namespace loraicn::embedded
