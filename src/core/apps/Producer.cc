// SPDX-License-Identifier: MIT
#include "core/apps/Producer.h"

#include "core/kernel/Registry.h"

namespace loraicn {

LORAICN_COMPONENT(Producer);

void Producer::start() {
    requireFit(produce(prefix_.withSequence(0)), {"payloadSize", "prefix"});
    serve(prefix_);
}

}  // namespace loraicn
