// SPDX-License-Identifier: MIT

package loraicn.apps;

import loraicn.contracts.IApp;

//
// A consumer that creates items: it asks its producers in turn for `prefix/seq=0`, `seq=1`, ...
//
simple Requester extends Consumer like IApp
{
    parameters:
        @component(Requester);
        string prefixes;  // separated by spaces; "/{008..10}" stands for /008 /009 /010
        double interval @unit(s);  // mean time between two items of one producer
        volatile double gap @unit(s) = default(exponential(interval));  // divided by the number of producers, the time to the next item
}

//
// A ~Requester with a fixed period, so that all of them ask for the same name at once.
//
simple PeriodicRequester extends Requester like IApp
{
    parameters:
        gap = default(interval);
}
