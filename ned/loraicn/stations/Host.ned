// SPDX-License-Identifier: MIT

package loraicn.stations;

import loraicn.contracts.IApp;
import loraicn.icn.Forwarder;

//
// A computer on the ICN Internet. Join it to others through ~Wire modules. It has no cache, and
// its consumers repeat an Interest three times, a second apart (Kietzmann 2023, Table 6.1).
//
module Host
{
    parameters:
        @networkNode;
        @display("i=device/server");
        int numApps = default(1);  // each needs a typename
        app[*].interestLifetime = default(4s);
        app[*].retransmissions = default(3);
        app[*].retransmitAfter = default(1s);
        forwarder.cacheCapacity = default(0);
    gates:
        inout wire[];
    submodules:
        app[numApps]: <> like IApp {
            @display("p=100,50,row,100");
        }
        forwarder: Forwarder {
            @display("p=100,140");
        }
    connections:
        for i=0..numApps-1 {
            app[i].face <--> forwarder.face++;
        }
        for i=0..sizeof(wire)-1 {
            wire[i] <--> forwarder.face++;
        }
}

//
// A caching forwarder on the ICN Internet. As CCN-lite does, it aggregates a retransmission that
// meets a pending Interest.
//
module Router
{
    parameters:
        @networkNode;
        @display("i=abstract/router");
    gates:
        inout wire[];
    submodules:
        forwarder: Forwarder {
            @display("p=100,50");
            forwardRetransmissions = default(false);
        }
    connections:
        for i=0..sizeof(wire)-1 {
            wire[i] <--> forwarder.face++;
        }
}
