// SPDX-License-Identifier: MIT

package loraicn.stations;

import loraicn.contracts.IApp;
import loraicn.icn.Forwarder;
import loraicn.mapping.FaceMapping;

//
// The upper half of a LoRa-ICN station: application, forwarder and face-to-MAC mapping. A subtype
// adds the MAC and the radio. The station with address 0 is the gateway.
//
// The traffic patterns are those of Kietzmann 2023, chapter 5:
//
// - "pull": the gateway sends Interests, to the nodes in turn, and they answer.
// - "push": nodes send Data unasked.
// - "indication": a node indicates a name, and the gateway fetches it.
// - "fetch": nodes ask the gateway, all for the same sequence of names.
// - "multicast": as fetch, but all nodes ask at once and one broadcast answers.
//
module Stack
{
    parameters:
        @networkNode;
        int address;  // short MAC address, and place in the placement
        string prefix = default((address < 10 ? "/00" : address < 100 ? "/0" : "/") + string(address));  // the names that lie at this station
        string traffic @enum("pull","push","indication","fetch","multicast");  // the network's traffic pattern
        double interval @unit(s);  // mean time between one node's items
        int numNodes = default(0);  // how many nodes a gateway polls

        app.linkModule = default("^.mapping");
        app.interval = default(this.interval);
        app.prefix = default(address == 0 && (traffic == "push" || traffic == "indication") ? "/" : this.prefix);
        app.prefixes = default(address == 0 ? "/{001.." + string(numNodes) + "}" : "/000");
        app.announcement = default(traffic == "indication" ? "indication" : "push");
        app.takePush = default(traffic == "push");
    submodules:
        app: <default(traffic == "pull" ? (address == 0 ? "Requester" : "Producer")
                    : traffic == "fetch" ? (address == 0 ? "Producer" : "Requester")
                    : traffic == "multicast" ? (address == 0 ? "Producer" : "PeriodicRequester")
                    : address == 0 ? "Collector" : "Publisher")> like IApp {
            @display("p=150,50");
        }
        forwarder: Forwarder {
            @display("p=150,140");
            pitLifetime = default(inf s);
            acceptUnsolicited = default(parent.traffic == "push");
        }
        mapping: FaceMapping {
            @display("p=150,230");
            prefix = default(parent.prefix);
            uplinkPackets = default(parent.traffic == "indication" ? "indication data" : parent.traffic == "pull" || parent.traffic == "push" ? "data" : "interest");
            downlinkPackets = default(parent.traffic == "push" ? "" : parent.traffic == "pull" || parent.traffic == "indication" ? "interest" : "data");
            dataVia = default(parent.traffic == "multicast" ? "indirect" : "cfp");
        }
    connections:
        app.face <--> forwarder.face++;
        mapping.face <--> forwarder.face++;
}
