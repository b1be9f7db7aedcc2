// SPDX-License-Identifier: MIT
#include "core/kernel/Pool.h"

namespace loraicn::pool {

#ifdef __GLIBC__
[[gnu::tls_model("initial-exec")]]
#endif
constinit thread_local std::array<FreeBlock*, kLists> freeBlocks{};

namespace {

/// Returns the blocks of a thread when that ends.
struct Sweeper {
    ~Sweeper() {
        for (FreeBlock*& first : freeBlocks)
            while (first != nullptr) ::operator delete(std::exchange(first, first->next));
    }
};

}  // namespace

void* allocateAnew(std::size_t list) {
    thread_local const Sweeper kSweeper;
    return ::operator new((list + 1) * kStep);
}

}  // namespace loraicn::pool
