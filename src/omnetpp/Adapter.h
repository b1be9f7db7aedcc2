// SPDX-License-Identifier: MIT
#pragma once

#include <omnetpp.h>

#include <memory>
#include <string>

#include "core/kernel/Component.h"
#include "omnetpp/Courier.h"
#include "omnetpp/Field.h"
#include "omnetpp/ModuleHost.h"
#include "omnetpp/StreamRng.h"

// NOLINTNEXTLINE(misc-redundant-expression)
static_assert(OMNETPP_VERSION >= 0x0601 && OMNETPP_VERSION < 0x0700,
              "loraicn needs OMNeT++ 6.1 or a later 6.x");

namespace loraicn::opp {

/// The simple module that hosts any component: the one that its NED type names in `@component`.
class Adapter : public omnetpp::cSimpleModule {
public:
    ~Adapter() override;

    /// The component of `module` in a given role, or null.
    template <class Role = Component>
    static Role* componentOf(omnetpp::cModule* module) {
        courier().catchUp();
        const auto* adapter = dynamic_cast<Adapter*>(module);
        return adapter == nullptr ? nullptr : dynamic_cast<Role*>(adapter->component_.get());
    }

    /// Set by the library of another framework, whose modules are then initialised before our
    /// components connect. Gives the number of its stages.
    static int (*foreignStages)();
    static int stagesOfSetUp() { return firstSetUpStage() + static_cast<int>(kSetUpStages.size()); }

    /// False during set-up, and for good if the schedule does not fit.
    bool isReady() const { return ready_; }

    Rng& stream() const { return ownRng().stream(); }

    /// From the second stage of its initialisation on.
    Port portOf(const omnetpp::cGate& input) const { return host_->portOf(input); }
    void receive(Port port, MessagePtr message) { component_->receive(port, std::move(message)); }

    omnetpp::cRNG* getRNG(int index) const override;
    void forEachChild(omnetpp::cVisitor* visitor) override;
    std::string str() const override;

protected:
    int numInitStages() const override { return stagesOfSetUp(); }
    void initialize(int stage) override;
    void handleMessage(omnetpp::cMessage* message) override;
    void refreshDisplay() const override;
    void finish() override;
    void recordParameters() override;

private:
    static int firstSetUpStage() { return foreignStages == nullptr ? 1 : foreignStages(); }

    StreamRng& ownRng() const;
    void abandonRun(const std::string& reason);
    void endBeforeFirstEvent(const std::string& reason);

    mutable std::unique_ptr<StreamRng> rng_;
    std::unique_ptr<ModuleHost> host_;
    std::unique_ptr<Component> component_;
    Field state_;
    bool ready_ = false;
    bool abandoned_ = false;
};

}  // namespace loraicn::opp
