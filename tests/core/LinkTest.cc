// SPDX-License-Identifier: MIT
#include <gtest/gtest.h>

#include "core/mac/DeviceRandom.h"
#include "core/mapping/Compression.h"

namespace loraicn {
namespace {

TEST(Compression, ShortensAndRestores) {
    const Name name = Name::fromUri("/007/seq=3");
    EXPECT_EQ(toHex(compressPacket(Interest{name, 1})), "FE103F30303700030000000001");
    for (const Name& each :
         {name, Name{}, Name::fromUri("/a/b/c"), Name::fromUri("/a/32=b/seq=70000")})
        for (const Packet& packet : std::initializer_list<Packet>{
                 Interest{each, 7, std::chrono::seconds{600}},
                 Data{each, Bytes(300, 'x'), false, "signed"}, Indication{each, 9}})
            EXPECT_EQ(decompressPacket(compressPacket(packet)), packet);
}

TEST(DeviceRandom, GeneratorsGiveTheirKnownFirstNumbers) {
    EXPECT_EQ(xorshift(2463534242)(), 723471715U);  // Marsaglia's example
    EXPECT_EQ(mersenneTwister(5489)(), 3499211612U);
    EXPECT_EQ(knuthLcg(0)(), 1442695040888963407U >> 32);
    EXPECT_EQ(sha256Counter(0)(), 0xAF5570F5U);  // SHA-256 of eight zero bytes
}

}  // namespace
}  // namespace loraicn
