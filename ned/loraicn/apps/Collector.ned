// SPDX-License-Identifier: MIT

package loraicn.apps;

import loraicn.contracts.IApp;

//
// The receiving end of a ~Publisher: it takes pushed Data, and answers an indication with an
// Interest. It answers the trigger of a ~Custodian with a reflexive Interest, and then an ACK.
//
simple Collector extends Consumer like IApp
{
    parameters:
        @component(Collector);
        string prefix = default("/");  // the names that it collects; any but "/" is announced
        bool takePush = default(true);  // whether Data that it does not wait for counts as delivered
}
