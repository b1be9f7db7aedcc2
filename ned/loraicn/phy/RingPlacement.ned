// SPDX-License-Identifier: MIT

package loraicn.phy;

import loraicn.base.Component;
import loraicn.contracts.IPlacement;

//
// The gateway in the centre, and rings of 6, 12, 18, 25, 31, ... nodes around it.
//
simple RingPlacement extends Component like IPlacement
{
    parameters:
        @component(RingPlacement);
        @display("i=block/circle");
        double spacing @unit(m) = default(2m);  // between rings; the default lets every radio hear every other in a ~BorMedium
        double centreX @unit(m) = default(0m);  // position of the gateway
        double centreY @unit(m) = default(0m);  // position of the gateway
}
