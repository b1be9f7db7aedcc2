// SPDX-License-Identifier: MIT

package loraicn.networks;

import loraicn.base.Ledger;
import loraicn.icn.Wire;
import loraicn.stations.Host;
import loraicn.stations.Router;

//
// A wired tree of caches, with a producer above the root and a consumer below each leaf.
//
network CacheTree
{
    parameters:
        int depth = default(1);  // levels of routers
        int fanOut = default(2);  // children of a router
        int numLeaves = int(fanOut ^ (depth - 1));  // follows from those
        int numRouters = fanOut == 1 ? depth : int((numLeaves * fanOut - 1) / (fanOut - 1));  // likewise
        double interval @unit(s) = default(10s);  // mean time between one consumer's requests
        int numItems = default(100000);  // requests in the whole run

        producer.app[0].typename = default("Producer");
        producer.app[0].prefix = default("/h");
        consumer[*].app[0].typename = default("Requester");
        consumer[*].app[0].prefixes = default("/h");
        consumer[*].app[0].interval = default(this.interval);
        consumer[*].app[0].popularity = default("zipf");
    submodules:
        ledger: Ledger {
            numItems = default(parent.numItems);
        }
        producer: Host;
        router[numRouters]: Router;
        uplink[numRouters]: Wire;
        consumer[numLeaves]: Host;
        access[numLeaves]: Wire;
    connections:
        producer.wire++ <--> uplink[0].a;
        for i=0..numRouters-1 {
            router[int((i - 1) / fanOut)].wire++ <--> uplink[i].a if i > 0;
            uplink[i].b <--> router[i].wire++;
        }
        for i=0..numLeaves-1 {
            router[numRouters - numLeaves + i].wire++ <--> access[i].a;
            access[i].b <--> consumer[i].wire++;
        }
}
