// SPDX-License-Identifier: MIT
#include "core/kernel/Registry.h"
#include "core/kernel/Timer.h"
#include "core/kernel/Timetable.h"

namespace loraicn {

/// Switches the components of a station off and on.
class PowerSwitch : public Component {
public:
    using Component::Component;

    void connect() override {
        for (const std::string& path : split(parameters().string("modules")))
            if (Component* component = host().find(path)) components_.push_back(component);
    }
    void start() override { next_.setAt(outages_.from(now()).start); }
    std::string label() const override { return on_ ? "on" : "off"; }

private:
    void flip() {
        on_ = !on_;
        log(on_ ? "power is back" : "power fails");
        if (!on_) emit(outageSignal_);
        for (Component* component : components_) component->setPower(on_);
        const Interval outage = outages_.from(now());
        next_.setAt(on_ ? outage.start : outage.end);
    }

    const Timetable outages_{parameters(), "offTimes", "offPeriod"};
    const Signal outageSignal_ = signal("outage");
    std::vector<Component*> components_;
    bool on_ = true;
    Timer next_{host(), "power", [this] { flip(); }};
};

LORAICN_COMPONENT(PowerSwitch);

}  // namespace loraicn
