// SPDX-License-Identifier: MIT
#include "core/energy/EnergyMeter.h"

#include <algorithm>

#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(EnergyMeter);

void EnergyMeter::start() {
    if (host().warmupPeriod() > Time{0}) warmup_.setAt(host().warmupPeriod());
}

EnergyMeter::Reading EnergyMeter::read() const {
    const auto seconds = [&](RadioState state) { return toSeconds(radio_->timeIn(state)); };
    const SlotUse slots = radio_->activity().slotUse(now());
    const double needed = slots.count == 0 ? 0
                                           : (static_cast<double>(slots.count) * slotWindow_) +
                                                 toSeconds(slots.receiving);
    const double cutShort = std::max(0.0, toSeconds(slots.planned) - needed);
    const double asleep = sleeps_ ? seconds(RadioState::Sleep) + cutShort : 0;
    const double sending = seconds(RadioState::Transmit);
    return {asleep * sleepPower_, (toSeconds(now()) - asleep - sending) * listenPower_,
            sending * transmitPower_, processing_};
}

void EnergyMeter::finish() {
    const double span = toSeconds(now() - host().warmupPeriod());
    if (span <= 0) return;
    constexpr std::array kSignals{"sleepEnergy", "listenEnergy", "sendEnergy", "processingEnergy"};
    const Reading reading = read();
    double total = 0;
    for (std::size_t part = 0; part < reading.size(); ++part) {
        const double joules = reading.at(part) - atWarmup_.at(part);
        emit(signal(kSignals.at(part)), joules);
        total += joules;
    }
    emit(signal("meanPower"), 1e3 * total / span);
    emit(signal("batteryLife"), battery_ / (total / span) / 86400);
}

}  // namespace loraicn
