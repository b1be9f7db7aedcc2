// SPDX-License-Identifier: MIT
#include "embedded/HugePages.h"

#ifdef __linux__
#include <linux/mman.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace loraicn::embedded {

#ifdef MADV_COLLAPSE

namespace {

constexpr std::uintptr_t kPage = 2 << 20;
constexpr std::uintptr_t kWorthwhile = 8 * kPage;

std::uintptr_t endOfHeap() { return reinterpret_cast<std::uintptr_t>(sbrk(0)) / kPage * kPage; }

}  // namespace

HugePages::HugePages() : end_(endOfHeap() + kPage) {}

void HugePages::extend() {
    const std::uintptr_t end = endOfHeap();
    if (end < end_ + kWorthwhile) return;
    // It is only advice: where the system declines, the run is slower and no different.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    madvise(reinterpret_cast<void*>(end_), end - end_, MADV_COLLAPSE);
    end_ = end;
}

#else

HugePages::HugePages() : end_(0) {}
void HugePages::extend() {}

#endif

}  // namespace loraicn::embedded
