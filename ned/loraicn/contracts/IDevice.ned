// SPDX-License-Identifier: MIT

package loraicn.contracts;

//
// A device profile: what a node's hardware draws, and from which battery.
//
moduleinterface IDevice
{
    parameters:
        @display("i=block/plug");
}
