// SPDX-License-Identifier: MIT

package loraicn.mac;

import loraicn.base.ItemHandler;

//
// An IEEE 802.15.4 DSME MAC that starts associated with a ~Pan. The station with address 0 is the
// coordinator and sends the beacons. A node sleeps except for beacons, its receive slot, its own
// transactions, an announced broadcast, and the CAP if the gateway sends to it there.
//
// In the CAP a frame backs off for 1 to 2^BE periods of 20 symbols, counted only while the frame
// and its acknowledgement would still fit, and goes out if one CAD finds the channel clear.
// Unicast frames are acknowledged after 12 symbols. In a GTS one frame goes out at the start of
// the slot, unacknowledged. A full queue drops the new frame.
//
simple DsmeMac extends ItemHandler
{
    parameters:
        @component(DsmeMac);
        @display("i=block/rxtx");
        int address;  // short address
        int minBackoffExponent = default(3);  // macMinBE
        int maxBackoffExponent = default(5);  // macMaxBE
        int maxBackoffs = default(4);  // further back-offs after a busy channel, before the frame is dropped
        int maxFrameRetries = default(3);  // retries for want of an acknowledgement
        int cadSymbols = default(8);  // length of the channel assessment
        int ackWaitSymbols = default(54);  // from the end of a frame; stretched if an ACK takes longer
        int capQueueCapacity = default(8);  // frames, the one in service included
        int gtsQueueCapacity = default(22);  // frames, for all neighbours together
        string dutyCycle @enum("report") = default("report");  // the radio measures airtime against the limits, and nothing holds a frame back
        string panModule = default("^.^.pan");  // path of the ~Pan
        string radioModule = default("^.radio");  // path of the radio below

        @signal[capQueueLength](type=double);
        @signal[gtsQueueLength](type=double);
        @signal[channelBusy](type=double);
        @signal[frameRetried](type=double);
        @signal[duplicateFrame](type=double);
        @statistic[capQueueLength](title="frames that wait for the CAP"; record=timeavg,max,vector?; interpolationmode=sample-hold);
        @statistic[gtsQueueLength](title="frames that wait for a GTS"; record=timeavg,max,vector?; interpolationmode=sample-hold);
        @statistic[channelBusy](title="assessments that found the channel busy"; record=count);
        @statistic[frameRetried](title="retries for want of an acknowledgement"; record=count);
        @statistic[duplicateFrame](title="repeated frames that were filtered out"; record=count);
    gates:
        input upperLayerIn;
        output upperLayerOut;
        input lowerLayerIn;
        output lowerLayerOut;
}
