// SPDX-License-Identifier: MIT

package loraicn.stations;

import loraicn.contracts.IApp;
import loraicn.icn.Forwarder;
import loraicn.mac.DsmeMac;
import loraicn.mapping.FaceMapping;
import loraicn.phy.Radio;

//
// The LoRa-ICN stack: application, forwarder, face-to-MAC mapping, DSME MAC and radio. It is the
// base of ~Gateway and ~Node, which choose the application.
//
// The traffic patterns are those of Kietzmann 2023, chapter 5:
//
// - "pull": the gateway sends Interests, to the nodes in turn, and they answer.
// - "push": nodes send Data unasked.
// - "indication": a node indicates a name, and the gateway fetches it.
// - "fetch": nodes ask the gateway, all for the same sequence of names.
// - "multicast": as fetch, but all nodes ask at once and one broadcast answers.
//
module Station
{
    parameters:
        @networkNode;
        int address;  // short MAC address, and place in the placement
        string prefix = default((address < 10 ? "/00" : address < 100 ? "/0" : "/") + string(address));  // the names that lie at this station
        string traffic @enum("pull","push","indication","fetch","multicast");  // the network's traffic pattern
        double interval @unit(s);  // mean time between one node's items
        string appType;  // NED type of the application
        app.linkModule = default("^.mapping");
        app.interval = default(interval);
    submodules:
        app: <default(appType)> like IApp {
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
        mac: DsmeMac {
            @display("p=150,320");
            address = parent.address;
        }
        radio: Radio {
            @display("p=150,410");
            place = default(parent.address);
        }
    connections:
        app.face <--> forwarder.face++;
        mapping.face <--> forwarder.face++;
        mapping.lowerLayerOut --> mac.upperLayerIn;
        mapping.lowerLayerIn <-- mac.upperLayerOut;
        mac.lowerLayerOut --> radio.upperLayerIn;
        mac.lowerLayerIn <-- radio.upperLayerOut;
}
