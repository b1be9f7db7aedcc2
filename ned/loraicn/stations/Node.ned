// SPDX-License-Identifier: MIT

package loraicn.stations;

//
// A constrained LoRa device. In a vector of nodes the addresses count up from 1.
//
module Node extends Station
{
    parameters:
        @display("i=misc/sensor2");
        appType = default(traffic == "pull" ? "Producer" : traffic == "fetch" ? "Requester" : traffic == "multicast" ? "PeriodicRequester" : "Publisher");
        app.prefix = default(prefix);
        app.prefixes = default("/000");
        app.announcement = default(traffic == "indication" ? "indication" : "push");
}
