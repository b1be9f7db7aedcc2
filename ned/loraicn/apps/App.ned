// SPDX-License-Identifier: MIT

package loraicn.apps;

import loraicn.base.ItemHandler;

//
// The base of applications.
//
simple App extends ItemHandler
{
    parameters:
        @display("i=block/app");
        string linkModule = default("");  // path of a ~FaceMapping that must be able to carry this application's packets
    gates:
        inout face;
}
