// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

/// Memory for what is made and dropped with every packet. A block that is given back waits in a
/// list for its size, so that the next request costs a few instructions and no call to malloc.
namespace loraicn::pool {

inline constexpr std::size_t kStep = 32;
inline constexpr std::size_t kLists = 15;
inline constexpr std::size_t kLargest = kStep * kLists;

// The address sanitizer must see every block come and go. Its blocks still have their list's
// size, because a plug-in that is built with it shares them with a library that is not.
#ifdef __SANITIZE_ADDRESS__
inline constexpr bool kKeepsBlocks = false;
#elif defined(__has_feature)
inline constexpr bool kKeepsBlocks = !__has_feature(address_sanitizer);
#else
inline constexpr bool kKeepsBlocks = true;
#endif

struct FreeBlock {
    FreeBlock* next;
};

// Runs in different threads share nothing. glibc keeps 144 bytes of the fastest kind of
// thread-local storage for libraries that are loaded later, which is why there are only 15 lists.
#ifdef __GLIBC__
[[gnu::tls_model("initial-exec")]]
#endif
extern constinit thread_local std::array<FreeBlock*, kLists> freeBlocks;

void* allocateAnew(std::size_t list);

inline void* allocate(std::size_t size) {
    if (size - 1 >= kLargest) return ::operator new(size);
    FreeBlock*& first = freeBlocks[(size - 1) / kStep];
    if (!kKeepsBlocks || first == nullptr) [[unlikely]]
        return allocateAnew((size - 1) / kStep);
    return std::exchange(first, first->next);
}

inline void release(void* block, std::size_t size) noexcept {
    if (!kKeepsBlocks || size - 1 >= kLargest) return ::operator delete(block);
    FreeBlock*& first = freeBlocks[(size - 1) / kStep];
    first = ::new (block) FreeBlock{first};
}

/// A base class whose objects `new` takes from the pool.
struct Object {
    // NOLINTNEXTLINE(misc-new-delete-overloads,cert-dcl54-cpp): its partner needs the size
    static void* operator new(std::size_t size) { return allocate(size); }
    static void operator delete(void* block, std::size_t size) noexcept { release(block, size); }
};

template <class Element>
struct Allocator {
    using value_type = Element;  // NOLINT(readability-identifier-naming)

    Allocator() = default;
    template <class Other>
    Allocator(Allocator<Other> /*other*/) {}  // NOLINT(google-explicit-constructor)

    // NOLINTBEGIN(bugprone-sizeof-expression): an element may well be a pointer
    Element* allocate(std::size_t count) {
        return static_cast<Element*>(pool::allocate(count * sizeof(Element)));
    }
    void deallocate(Element* block, std::size_t count) { release(block, count * sizeof(Element)); }
    // NOLINTEND(bugprone-sizeof-expression)
    bool operator==(const Allocator&) const = default;
};

template <class Element>
using Vector = std::vector<Element, Allocator<Element>>;

template <class Kind, class... Arguments>
std::shared_ptr<Kind> makeShared(Arguments&&... arguments) {
    return std::allocate_shared<Kind>(Allocator<Kind>{}, std::forward<Arguments>(arguments)...);
}

}  // namespace loraicn::pool
