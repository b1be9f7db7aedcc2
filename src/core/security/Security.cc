// SPDX-License-Identifier: MIT
#include "core/security/Security.h"

#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(Security);

Security::Security(Host& host) : ItemHandler(host) {}

Security::Cost Security::readCost(const std::string& operation) const {
    const bool mayOnlyVerify = operation == "sign" && host().ports("app").empty();
    if (!parameters().flag("isConstrained") || mayOnlyVerify) return {};
    const std::string platform = parameters().string("platform");
    if (std::isnan(parameters().realOr(operation + "Time", std::nan(""))))
        throw ParameterError({"platform", "^.scheme"},
                             text("no published figure gives the time to ", operation,
                                  " with this scheme on the platform \"", platform, "\"; set ",
                                  operation, "Time if you have one"));
    const double seconds = parameters().real(operation + "Time", 0, 1e6);
    const double millijoules = parameters().realOr(
        operation + "Energy", seconds * parameters().realOr("processorPower", std::nan("")));
    if (std::isnan(millijoules))
        host().warn(text("the energy of cryptography on \"", platform,
                         "\" is left out, as no published figure gives it; set processorPower"));
    return {fromSeconds(seconds, host().resolution()),
            std::isnan(millijoules) ? 0 : millijoules / 1e3};
}

void Security::connect() {
    ItemHandler::connect();
    meter_ = optionalPeer<EnergyMeter>("deviceModule");
}

void Security::requireFit(const Packet& packet, std::vector<std::string> culprits) const {
    Packet sent = packet;
    if (auto* data = std::get_if<Data>(&sent)) data->signature.resize(signatureSize_);
    culprits.insert(culprits.begin(), {"^.mapping.fragmentation", "^.scheme"});
    peer<SizeLimitedLink>("linkModule").requireFit(sent, std::move(culprits));
}

Time Security::work(Cost cost) {
    if (meter_ != nullptr) meter_->spend(cost.joules);
    emit(workSignal_, cost.time);
    return busyUntil_ = std::max(busyUntil_, now()) + cost.time;
}

void Security::receive(Port port, MessagePtr message) {
    const bool outgoing = port != forwarder_;
    const Port exit = outgoing ? forwarder_ : app_.at(0);
    auto* packet = message->as<FaceMessage>();
    auto* data = packet != nullptr ? std::get_if<Data>(&packet->packet) : nullptr;
    if (data == nullptr || (outgoing ? ++produced_ % batchSize_ != 0 : data->signature.empty())) {
        host().send(exit, std::move(message));
    } else if (static_cast<std::size_t>(std::distance(jobs_.begin(), jobs_.end())) >= backlog_) {
        drop(packet->item, Loss::QueueFull);
    } else {
        if (outgoing) data->signature.resize(signatureSize_);
        jobs_.add(work(outgoing ? signing_ : verification_), {exit, std::move(*packet)});
    }
}

}  // namespace loraicn
