// SPDX-License-Identifier: MIT

package loraicn.stations;

//
// The coordinator of a LoRa network, and the other end of its nodes' traffic.
//
module Gateway extends Station
{
    parameters:
        @display("i=device/antennatower");
        int numNodes;  // how many nodes it polls
        address = 0;
        appType = default(traffic == "pull" ? "Requester" : traffic == "push" || traffic == "indication" ? "Collector" : "Producer");
        app.prefix = default(traffic == "push" || traffic == "indication" ? "/" : prefix);
        app.prefixes = default("/{001.." + string(numNodes) + "}");
        app.takePush = default(traffic == "push");
}
