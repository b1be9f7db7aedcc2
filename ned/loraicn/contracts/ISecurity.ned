// SPDX-License-Identifier: MIT

package loraicn.contracts;

//
// A signature scheme, between an application and a ~Forwarder.
//
moduleinterface ISecurity
{
    parameters:
        @display("i=block/cogwheel");
    gates:
        inout app @loose;
        inout face;
}
