// SPDX-License-Identifier: MIT

package loraicn.networks;

import loraicn.contracts.IMedium;
import loraicn.stations.Gateway;
import loraicn.stations.Node;

//
// One gateway and its nodes.
//
network Star extends StarBase
{
    submodules:
        medium: <default("BorMedium")> like IMedium {
            @display("p=940,35;is=s");
        }
        gateway: Gateway;
        node[numNodes]: Node {
            address = default(index + 1);
        }
}
