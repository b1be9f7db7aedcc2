// SPDX-License-Identifier: MIT
// Tells Qtenv's inspectors how to look into the classes of Field.h and Envelope.h.

cplusplus {{
#include "omnetpp/Envelope.h"
#include "omnetpp/Field.h"
}}

namespace loraicn::opp;

class Field extends omnetpp::cObject
{
    @existingClass;
    @descriptor(readonly);
    Field *fields[] @sizeGetter(size) @getter(at);
}

message Envelope
{
    @existingClass;
    @descriptor(readonly);
    Field *content[] @sizeGetter(fieldCount) @getter(field);
}
