// SPDX-License-Identifier: MIT

package loraicn.stations;

import loraicn.contracts.IDevice;
import loraicn.mac.DsmeMac;
import loraicn.phy.Radio;

//
// A ~Stack on a DSME MAC and a simulated LoRa radio.
//
module Station extends Stack
{
    parameters:
        @display("bgb=380,470");
    submodules:
        mac: DsmeMac {
            @display("p=150,320");
            address = parent.address;
        }
        radio: Radio {
            @display("p=150,410");
            place = default(parent.address);
        }
        device: <default("Lrwan1Device")> like IDevice if !isGateway {
            @display("p=50,410");
        }
    connections:
        mapping.lowerLayerOut --> mac.upperLayerIn;
        mapping.lowerLayerIn <-- mac.upperLayerOut;
        mac.lowerLayerOut --> radio.upperLayerIn;
        mac.lowerLayerIn <-- radio.upperLayerOut;
}
