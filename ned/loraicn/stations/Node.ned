// SPDX-License-Identifier: MIT

package loraicn.stations;

//
// A constrained LoRa device. Give the nodes of a network the addresses from 1 up.
//
module Node extends Station
{
    parameters:
        @display("i=device/card;is=s");
}
