// SPDX-License-Identifier: MIT

package loraicn.contracts;

//
// The convergence layer between a ~Forwarder and a ~FaceMapping.
//
moduleinterface IConvergence
{
    parameters:
        @display("i=block/layer");
    gates:
        inout face;
        inout link;
}
