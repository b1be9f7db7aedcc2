// SPDX-License-Identifier: MIT
#include "omnetpp/Envelope.h"

namespace loraicn::opp {

const char* colourOf(std::string_view label) {
    if (label.starts_with("Beacon")) return "#CC79A7";
    if (label.starts_with("Interest")) return "#0072B2";
    if (label.starts_with("Indication")) return "#56B4E9";
    if (label.starts_with("Data")) return "#009E73";
    if (label.starts_with("ACK")) return "#E69F00";
    return label.starts_with("NACK") ? "#000000" : "#999999";
}

Envelope::Envelope(const Envelope& other) : cMessage(other) {
    other.appearance();
    appearance_ = other.appearance_;
}

const Envelope::Appearance& Envelope::appearance() const {
    if (!appearance_) {
        appearance_ = std::make_shared<Appearance>();
        if (content_) {
            appearance_->label = content_->label();
            appearance_->displayString =
                text("b=12,12,oval,", colourOf(appearance_->label), ",white");
            appearance_->fields.capture("content", *content_);
        }
    }
    return *appearance_;
}

}  // namespace loraicn::opp
