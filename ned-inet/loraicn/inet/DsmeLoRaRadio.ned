// SPDX-License-Identifier: MIT

package loraicn.inet;

import flora.LoRa.LoRaRadio;
import flora.LoRaPhy.LoRaReceiver;
import flora.LoRaPhy.LoRaTransmitter;

//
// FLoRa's radio with channel activity detection. The ~FloraDriver above it sets the channel,
// spreading factor, bandwidth and power.
//
module DsmeLoRaRadio extends LoRaRadio
{
    parameters:
        @class(::loraicn::opp::DsmeLoRaRadio);
        transmitter.typename = "DsmeLoRaTransmitter";
        transmitter.headerLength = 0B;
        receiver.typename = "DsmeLoRaReceiver";
}

//
// FLoRa's sensitivity and collision rules, outside a `LoRaNic`.
//
module DsmeLoRaReceiver extends LoRaReceiver
{
    parameters:
        @class(::loraicn::opp::DsmeLoRaReceiver);
}

//
// FLoRa's transmitter, with a time on air that follows from the length of the frame.
//
module DsmeLoRaTransmitter extends LoRaTransmitter
{
    parameters:
        @class(::loraicn::opp::DsmeLoRaTransmitter);
}
