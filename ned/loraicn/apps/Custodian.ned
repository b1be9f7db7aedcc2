// SPDX-License-Identifier: MIT

package loraicn.apps;

import loraicn.contracts.IApp;

//
// Reflexive push (Kietzmann 2023, section 6.3.3). For each Data that a node pushes into the
// gateway's cache, it sends a trigger Interest to a ~Collector, which then fetches the Data.
//
simple Custodian extends Consumer like IApp
{
    parameters:
        @component(Custodian);
        string destination;  // the collector's prefix
        interestLifetime = default(4s);
        retransmissions = default(3);
        retransmitAfter = default(1s);
}
