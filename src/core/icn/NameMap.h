// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "core/icn/Name.h"
#include "core/kernel/Pool.h"

namespace loraicn {

/// A hash table by name, for the tables that every packet passes. It uses the hash that a Name
/// carries, and takes its entries from the pool. A value stays in its place until it is taken out.
template <class Value>
class NameMap {
public:
    struct Node : pool::Object {
        explicit Node(Name name) : name(std::move(name)) {}

        std::unique_ptr<Node> next;  ///< In its bucket.
        Name name;
        Value value{};
    };
    using NodePtr = std::unique_ptr<Node>;

    std::size_t size() const { return size_; }

    /// Null if there is none.
    Value* find(const Name& name) { return search(name); }
    const Value* find(const Name& name) const { return search(name); }
    /// Adds the name if it is new.
    Value& operator[](const Name& name) {
        Value* found = search(name);
        return found != nullptr ? *found : insert(std::make_unique<Node>(name));
    }
    /// The name must be new.
    Value& insert(NodePtr node) {
        if (++size_ > buckets_.size()) [[unlikely]]
            grow();
        return link(std::move(node));
    }
    /// Null if there is none.
    NodePtr take(const Name& name) {
        if (size_ == 0) return nullptr;
        NodePtr* place = &buckets_[bucketOf(name)];
        while (*place && (*place)->name != name) place = &(*place)->next;
        return *place ? unlink(*place) : nullptr;
    }

    /// Calls `visit` with each name and value, in no particular order.
    template <class Visit>
    void visit(const Visit& visit) const {
        for (const NodePtr& first : buckets_)
            for (const Node* node = first.get(); node != nullptr; node = node->next.get())
                visit(node->name, node->value);
    }
    template <class Predicate>
    void eraseIf(const Predicate& goes) {
        for (NodePtr& first : buckets_) {
            for (NodePtr* place = &first; *place;) {
                if (goes((*place)->value))
                    unlink(*place);
                else
                    place = &(*place)->next;
            }
        }
    }

private:
    std::size_t bucketOf(const Name& name) const { return name.hash() & (buckets_.size() - 1); }

    Value* search(const Name& name) const {
        if (size_ == 0) return nullptr;
        for (Node* node = buckets_[bucketOf(name)].get(); node != nullptr; node = node->next.get())
            if (node->name == name) return &node->value;
        return nullptr;
    }
    // Swaps, because an assignment would first look for something to delete.
    Value& link(NodePtr node) {
        NodePtr& first = buckets_[bucketOf(node->name)];
        first.swap(node->next);
        first.swap(node);
        return first->value;
    }
    NodePtr unlink(NodePtr& place) {
        NodePtr node = std::move(place);
        place.swap(node->next);
        --size_;
        return node;
    }
    [[gnu::noinline]] void grow() {
        const std::size_t count = std::max<std::size_t>(4, 2 * buckets_.size());
        for (NodePtr& first : std::exchange(buckets_, std::vector<NodePtr>(count)))
            while (first) {
                ++size_;
                link(unlink(first));
            }
    }

    std::vector<NodePtr> buckets_;  ///< A power of two.
    std::size_t size_ = 0;
};

}  // namespace loraicn
