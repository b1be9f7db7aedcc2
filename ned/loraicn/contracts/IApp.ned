// SPDX-License-Identifier: MIT

package loraicn.contracts;

//
// An application: it exchanges packets with a ~Forwarder through one face.
//
moduleinterface IApp
{
    parameters:
        @display("i=block/app");
    gates:
        inout face;
}
