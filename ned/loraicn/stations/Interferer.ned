// SPDX-License-Identifier: MIT

package loraicn.stations;

import loraicn.phy.Jammer;
import loraicn.phy.Radio;

//
// A transmitter that belongs to no network and keeps no duty cycle.
//
module Interferer
{
    parameters:
        @networkNode;
        @display("i=status/lightning");
    submodules:
        jammer: Jammer {
            @display("p=100,50");
        }
        radio: Radio {
            @display("p=100,140");
            subBands = "";
        }
    connections:
        jammer.lowerLayerOut --> radio.upperLayerIn;
        jammer.lowerLayerIn <-- radio.upperLayerOut;
}
