// SPDX-License-Identifier: MIT

package loraicn.contracts;

//
// A LoRa radio below a MAC.
//
moduleinterface IRadio
{
    parameters:
        @display("i=block/wrxtx");
    gates:
        input upperLayerIn;
        output upperLayerOut;
}
