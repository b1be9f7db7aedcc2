// SPDX-License-Identifier: MIT

package loraicn.networks;

import loraicn.base.Ledger;
import loraicn.contracts.IMedium;
import loraicn.contracts.IPlacement;
import loraicn.mac.Pan;
import loraicn.stations.Gateway;
import loraicn.stations.Node;

//
// One gateway and its nodes. ~Station describes the traffic patterns.
//
network Star
{
    parameters:
        int numNodes = default(14);  // LoRa nodes, the gateway not counted
        string traffic @enum("pull","push","indication","fetch","multicast") = default("pull");  // the traffic pattern
        double interval @unit(s) = default(60s);  // mean time between one node's items
        int numItems = default(10000);  // items in the whole run; after the last one the run drains and ends
    submodules:
        ledger: Ledger {
            @display("p=60,60");
            numItems = default(parent.numItems);
        }
        medium: <default("BorMedium")> like IMedium {
            @display("p=60,150");
        }
        placement: <default("RingPlacement")> like IPlacement {
            @display("p=60,240");
        }
        pan: Pan {
            @display("p=60,330");
        }
        gateway: Gateway {
            numNodes = default(parent.numNodes);
            traffic = default(parent.traffic);
            interval = default(parent.interval);
        }
        node[numNodes]: Node {
            address = default(index + 1);
            traffic = default(parent.traffic);
            interval = default(parent.interval);
        }
}
