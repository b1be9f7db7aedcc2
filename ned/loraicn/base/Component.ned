// SPDX-License-Identifier: MIT

package loraicn.base;

//
// The base of every simple module of the suite. A subtype names its C++ class in `@component`;
// under OMNeT++ one adapter class hosts them all.
//
simple Component
{
    parameters:
        @class(::loraicn::opp::Adapter);
}
