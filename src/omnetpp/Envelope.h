// SPDX-License-Identifier: MIT
#pragma once

#include <omnetpp.h>

#include <memory>
#include <string>
#include <string_view>

#include "core/kernel/Message.h"
#include "omnetpp/Field.h"

namespace loraicn::opp {

/// The colour of a packet with this label, from a palette that colour-blind readers can tell apart.
const char* colourOf(std::string_view label);

/// A message of the core as an OMNeT++ message. Its name, colour and fields are worked out only
/// when someone looks.
class Envelope : public omnetpp::cMessage {
public:
    explicit Envelope(MessagePtr content) : content_(std::move(content)) {}

    MessagePtr open() { return std::move(content_); }
    int fieldCount() const { return appearance().fields.size(); }
    const Field* field(int index) const { return appearance().fields.at(index); }

    /// A copy for Qtenv's log and animation: it looks the same, but is empty.
    Envelope* dup() const override { return new Envelope(*this); }
    const char* getName() const override { return appearance().label.c_str(); }
    const char* getDisplayString() const override { return appearance().displayString.c_str(); }

private:
    struct Appearance {
        std::string label;
        std::string displayString;
        Field fields;
    };

    Envelope(const Envelope& other);
    const Appearance& appearance() const;

    MessagePtr content_;
    mutable std::shared_ptr<Appearance> appearance_;
};

/// The other way round: a message of another OMNeT++ model, for a component that speaks to one.
struct ForeignMessage : MessageOf<ForeignMessage> {
    explicit ForeignMessage(omnetpp::cMessage* message) : message(message) {}
    std::string label() const override { return message->getName(); }

    std::unique_ptr<omnetpp::cMessage> message;
};

}  // namespace loraicn::opp
