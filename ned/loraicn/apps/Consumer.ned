// SPDX-License-Identifier: MIT

package loraicn.apps;

//
// The base of applications that send Interests. An item is delivered when its Data arrives.
//
simple Consumer extends App
{
    parameters:
        int retransmissions = default(0);  // how often an unanswered Interest is repeated
        double retransmitAfter @unit(s) = default(125.83s);  // the wait before each; the default is one beacon interval at BO 7
        double interestLifetime @unit(s) = default(inf s);  // InterestLifetime, and the wait after the last try; inf leaves the field out and waits for ever

        @signal[interestRetransmitted](type=double);
        @statistic[interestRetransmitted](title="Interests repeated by the consumer"; record=count);
}
