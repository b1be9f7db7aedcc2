// SPDX-License-Identifier: MIT

package loraicn.inet;

import inet.mobility.base.MobilityBase;

//
// Stands still where an ~IPlacement says.
//
simple PlacedMobility extends MobilityBase
{
    parameters:
        @class(::loraicn::opp::PlacedMobility);
        int place;  // which of the placement's positions to take
        string placementModule = default("<root>.placement");  // path of the placement
}
