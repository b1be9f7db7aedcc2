// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace loraicn {

/// A queue in one piece of memory. Unlike std::deque it takes none while it is unused, and a
/// station has many such. Adding an element may move the others.
template <class Element>
class Queue {
public:
    using Place = typename std::vector<Element>::const_iterator;

    bool empty() const { return elements_.empty(); }
    std::size_t size() const { return elements_.size() - taken_; }
    Element& front() { return elements_[taken_]; }
    const Element& front() const { return elements_[taken_]; }
    const Element& back() const { return elements_.back(); }
    auto begin() const { return elements_.begin() + static_cast<std::ptrdiff_t>(taken_); }
    auto end() const { return elements_.end(); }

    template <class... Arguments>
    void push(Arguments&&... arguments) {
        if (elements_.size() == elements_.capacity()) [[unlikely]]
            makeRoom();
        elements_.emplace_back(std::forward<Arguments>(arguments)...);
    }
    /// Puts an element before the one at `place`.
    void insert(Place place, Element&& element) {
        const std::ptrdiff_t ahead = place - begin();
        if (elements_.size() == elements_.capacity()) makeRoom();
        elements_.insert(begin() + ahead, std::move(element));
    }
    Element pop() {
        Element first = std::move(elements_[taken_++]);
        if (begin() == end()) {
            elements_.clear();
            taken_ = 0;
        }
        return first;
    }

private:
    /// Once half of the places are those of taken elements, they are used again.
    [[gnu::noinline]] void makeRoom() {
        if (2 * taken_ >= elements_.size()) {
            elements_.erase(elements_.begin(), begin());
            taken_ = 0;
        }
        if (elements_.size() == elements_.capacity()) elements_.reserve((2 * elements_.size()) + 1);
    }

    std::vector<Element> elements_;
    std::size_t taken_ = 0;
};

}  // namespace loraicn
