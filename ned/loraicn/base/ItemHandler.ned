// SPDX-License-Identifier: MIT

package loraicn.base;

//
// A component through which items pass. It tells the ~Ledger which it holds and which it drops.
//
simple ItemHandler extends Component
{
    parameters:
        string ledgerModule = default("<root>.ledger");  // path of the network's ~Ledger
}
