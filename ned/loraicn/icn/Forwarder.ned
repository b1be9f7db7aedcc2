// SPDX-License-Identifier: MIT

package loraicn.icn;

import loraicn.base.ItemHandler;

//
// An NDN forwarder. An Interest is answered from the content store, or joins a pending one, or
// follows the longest matching prefix that does not lead back; without one it gets a NACK. Data
// goes to every face that asked for it. Indications and accepted pushes follow the routes too,
// but leave no state. Applications and links announce the routes.
//
simple Forwarder extends ItemHandler
{
    parameters:
        @component(Forwarder);
        @display("i=block/routing");
        double pitLifetime @unit(s) = default(4s);  // how long an Interest stays pending, unless its own lifetime counts
        bool honourLifetime = default(true);  // whether an Interest's InterestLifetime counts
        bool forwardRetransmissions = default(true);  // a new Interest for a pending name from the same face: forward it and renew the entry, or aggregate it
        bool acceptUnsolicited = default(false);  // cache and pass on Data that nobody asked for
        int cacheCapacity = default(100);  // Data in the content store
        string replacement @enum("lru") = default("lru");  // what a full content store gives up

        @signal[cacheHit](type=double);
        @signal[interestAggregated](type=double);
        @signal[interestExpired](type=double);
        @signal[pitSize](type=double);
        @signal[fibSize](type=double);
        @statistic[cacheHit](title="content store look-ups: 1 for a hit"; record=count,sum);
        @statistic[interestAggregated](title="Interests that joined a pending one"; record=count);
        @statistic[interestExpired](title="PIT entries that expired"; record=count);
        @statistic[pitSize](title="PIT entries"; record=max,last,vector?; interpolationmode=sample-hold);
        @statistic[fibSize](title="FIB prefixes at the end"; record=last);
    gates:
        inout face[];
}
