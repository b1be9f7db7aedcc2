// SPDX-License-Identifier: MIT

package loraicn.contracts;

//
// The air between the ~Radio modules of a network.
//
moduleinterface IMedium
{
    parameters:
        @display("i=misc/sun");
}
