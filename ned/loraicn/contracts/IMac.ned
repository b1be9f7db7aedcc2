// SPDX-License-Identifier: MIT

package loraicn.contracts;

//
// A MAC between a ~FaceMapping and a radio.
//
moduleinterface IMac
{
    parameters:
        @display("i=block/rxtx");
    gates:
        input upperLayerIn;
        output upperLayerOut;
        input lowerLayerIn;
        output lowerLayerOut;
}
