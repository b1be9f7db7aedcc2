// SPDX-License-Identifier: MIT
// Packets to bytes and back, for comparison with other implementations.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "core/icn/Codec.h"
#include "core/icn/Conventions.h"
#include "core/kernel/Errors.h"
#include "core/mapping/Aggregate.h"
#include "core/mapping/Compression.h"
#include "embedded/python/Bindings.h"

namespace nb = nanobind;

namespace loraicn::embedded {
namespace {

nb::dict fieldsOf(const Packet& packet) {
    nb::dict fields;
    fields["label"] = labelOf(packet);
    if (const auto* interest = std::get_if<Interest>(&packet)) {
        fields["nonce"] = interest->nonce;
        if (interest->lifetime != kNever) fields["lifetime"] = toSeconds(interest->lifetime);
    } else if (const auto* data = std::get_if<Data>(&packet)) {
        fields["content"] = toPython(data->content);
    }
    return fields;
}

}  // namespace

void bindCodecs(nb::module_& module) {
    const nb::exception<DecodeError> error(module, "DecodeError", PyExc_ValueError);
    module.def("encode_interest", [](const std::string& uri, std::uint32_t nonce, double lifetime) {
        return toPython(encodePacket(Interest{Name::fromUri(uri), nonce, fromSeconds(lifetime)}));
    });
    module.def("encode_data", [](const std::string& uri, const nb::bytes& content) {
        return toPython(encodePacket(Data{Name::fromUri(uri), Bytes(fromPython(content))}));
    });
    module.def("encode_wait", [](const std::string& uri, double seconds) {
        return toPython(encodePacket(makeWait(Name::fromUri(uri), fromSeconds(seconds))));
    });
    module.def("decode_packet", [](const nb::bytes& bytes) {
        return fieldsOf(decompressPacket(fromPython(bytes)));
    });
    module.def("decode_aggregate", [](const nb::bytes& bytes) {
        std::vector<nb::dict> packets;
        for (const Packet& packet : decodeAggregate(fromPython(bytes)))
            packets.push_back(fieldsOf(packet));
        return packets;
    });
}

}  // namespace loraicn::embedded
