// SPDX-License-Identifier: MIT

package loraicn.phy;

import loraicn.contracts.IRadio;

//
// A simulated LoRa radio on a ~Medium. It receives a frame if it listened on the frame's channel
// throughout, the frame arrives at or above the sensitivity, and it survives every overlap. CAD
// finds any frame of the same spreading factor that reaches the sensitivity.
//
simple Radio extends Transceiver like IRadio
{
    parameters:
        @component(Radio);
        double sensitivity @unit(dBm) = default(nan dBm);  // nan: an SX1276's, -123 dBm at SF7 and 125 kHz
        double x @unit(m) = default(nan m);  // nan: as the placement says
        double y @unit(m) = default(nan m);  // nan: as the placement says
        double velocityX @unit(mps) = default(0mps);  // it moves in a straight line from the start
        double velocityY @unit(mps) = default(0mps);  // likewise
        double travelTime @unit(s) = default(inf s);  // and then stands still
        int place = default(0);  // which of the placement's positions to take
        string placementModule = default("^.^.placement");  // path of an ~IPlacement
        string mediumModule = default("<root>.medium");  // path of the ~Medium
}
