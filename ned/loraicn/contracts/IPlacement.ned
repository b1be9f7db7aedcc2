// SPDX-License-Identifier: MIT

package loraicn.contracts;

//
// Gives positions to the radios that have none of their own.
//
moduleinterface IPlacement
{
    parameters:
        @display("i=block/circle");
}
