// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/kernel/Host.h"

namespace loraicn {

/// The messages of the present instant, in the order in which they were sent. Both hosts deliver
/// from it, so that a step between two layers does not pass through their list of future events.
template <class Receiver>
class MessageQueue {
public:
    struct Delivery {
        Receiver* receiver;
        Message* message;  ///< Owned by the queue, and by the caller after pop().
        Port port;
        std::uint64_t order;  ///< Its place among all events, for a host that counts them.
    };

    MessageQueue() { makeRoom(); }
    MessageQueue(const MessageQueue&) = delete;
    MessageQueue& operator=(const MessageQueue&) = delete;
    ~MessageQueue() { clear(); }

    bool empty() const { return first_ == end_; }
    const Delivery& front() const { return *first_; }

    void push(Receiver& receiver, Port port, MessagePtr&& message, std::uint64_t order = 0) {
        *end_++ = {&receiver, message.release(), port, order};
        if (end_ == limit_) [[unlikely]]
            makeRoom();
    }
    /// Valid until the next push().
    const Delivery& pop() { return *first_++; }
    void clear() {
        while (!empty()) MessagePtr{pop().message}.reset();
    }

private:
    /// Moves the waiting ones to the start, and leaves as much room again and some more.
    [[gnu::noinline]] void makeRoom() {
        constexpr std::ptrdiff_t kSpare = 128;
        const std::ptrdiff_t waiting = end_ - first_;
        if (first_ != places_.data()) std::copy(first_, end_, places_.data());
        places_.resize((2 * waiting) + kSpare);
        first_ = places_.data();
        end_ = first_ + waiting;
        limit_ = first_ + places_.size();
    }

    std::vector<Delivery> places_;
    Delivery* first_ = nullptr;
    Delivery* end_ = nullptr;
    Delivery* limit_ = nullptr;
};

}  // namespace loraicn
