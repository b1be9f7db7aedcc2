// SPDX-License-Identifier: MIT

import loraicn.base.Ledger;
import loraicn.mac.Pan;
import loraicn.phy.MagrinMedium;
import loraicn.stations.Gateway;
import loraicn.stations.Node;
import loraicn.view.NetworkView;

//
// A row of sensors that leads away from a gateway.
//
network Orchard
{
    parameters:
        int numSensors = default(8);  // length of the row
        double spacing @unit(m) = default(400m);  // between neighbours

        *.traffic = "push";
        *.interval = default(2min);
    submodules:
        ledger: Ledger;
        medium: MagrinMedium;
        pan: Pan;
        view: NetworkView;
        gateway: Gateway {
            radio.x = 0m;
            radio.y = 0m;
        }
        sensor[numSensors]: Node {
            address = index + 1;
            radio.x = (index + 1) * parent.spacing;
            radio.y = 0m;
        }
}
