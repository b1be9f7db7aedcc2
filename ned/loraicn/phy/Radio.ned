// SPDX-License-Identifier: MIT

package loraicn.phy;

import loraicn.contracts.IRadio;

//
// A simulated LoRa radio on a ~Medium. It receives a frame if it listened on the frame's channel
// throughout, the frame arrives at or above the sensitivity, and it survives every overlap. CAD
// finds frames of the spreading factor that it looks for.
//
simple Radio extends Transceiver like IRadio
{
    parameters:
        @component(Radio);
        double sensitivity @unit(dBm) = default(nan dBm);  // at its own spreading factor, and the others move along with it; nan leaves it to `sensitivities`
        string sensitivities = default("");  // six, from SF7 to SF12, such as "-130dBm -132.5dBm -135dBm -137.5dBm -140dBm -142.5dBm"; empty for an SX1276's, from -123 dBm at SF7 and 125 kHz
        double antennaGain @unit(dB) = default(0dB);  // in dBi, in every direction, for sending and receiving
        double antennaHeight @unit(m) = default(nan m);  // above the ground, for a ~HataPropagation; nan leaves it to that
        double cadMargin @unit(dB) = default(0dB);  // CAD finds only frames that exceed the sensitivity by this much
        double cadMissProbability = default(0);  // the chance that one CAD misses those all the same
        double x @unit(m) = default(nan m);  // in the whole network, not within a site; nan: as the placement says
        double y @unit(m) = default(nan m);  // nan: as the placement says
        double velocityX @unit(mps) = default(0mps);  // it moves in a straight line from the start
        double velocityY @unit(mps) = default(0mps);  // likewise
        double travelTime @unit(s) = default(inf s);  // and then stands still
        int place = default(0);  // which of the placement's positions to take
        string placementModule = default("^.^.placement");  // path of an ~IPlacement
        string mediumModule = default("<root>.medium");  // path of the ~Medium
}

//
// A simulated IEEE 802.15.4 radio at 2.4 GHz, for a ~CsmaMac: O-QPSK at 250 kbit/s, with 6 bytes ahead
// of each frame and no duty cycle. It assesses the channel by the mean energy of all frames in it.
// The defaults are those of an AT86RF231 (Atmel's data sheet) at RIOT's power and channel.
//
simple OqpskRadio extends Radio like IRadio
{
    parameters:
        @component(OqpskRadio);
        int channelNumber = default(26);  // 11 to 26, which lie 5 MHz apart from 2405 MHz up
        transmitPower = default(0dBm);
        sensitivity = default(-101dBm);
        cadMargin = default(24dB);  // a threshold of -77 dBm
        subBands = default("");
        dwellTime = default(inf s);
}
