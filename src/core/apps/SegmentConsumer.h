// SPDX-License-Identifier: MIT
#pragma once

#include <optional>
#include <vector>

#include "core/apps/Consumer.h"

namespace loraicn {

/// An object in segments named `prefix/seq=0`, `seq=1`, ...
struct SegmentedObject {
    Name prefix;
    std::vector<std::optional<Bytes>> segments = {};

    /// Keeps the Data if it is one of the segments.
    void offer(const Data& data);

    Bytes joined() const;
};

/// Fetches the missing segments of one object at a time, with a window of Interests.
class SegmentConsumer : public Consumer {
public:
    using Consumer::Consumer;

protected:
    /// The object must stay where it is until onFetched().
    void fetch(SegmentedObject& object);
    /// The object is complete, or the consumer has given up on a segment.
    virtual void onFetched(bool complete) = 0;

private:
    void onDone(const Name& name, const Data* data, const Item& item) override;
    void fillWindow();

    const int window_ = parameters().integer("window", 1);
    SegmentedObject* object_ = nullptr;
    std::size_t next_ = 0;
    int outstanding_ = 0;
    bool failed_ = false;
};

}  // namespace loraicn
