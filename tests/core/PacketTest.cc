// SPDX-License-Identifier: MIT
#include <gtest/gtest.h>

#include "Hex.h"
#include "core/icn/Codec.h"
#include "core/kernel/Errors.h"
#include "core/kernel/Rng.h"
#include "core/mapping/Aggregate.h"

namespace loraicn {
namespace {

using namespace std::chrono_literals;

Name name(const std::string& uri) { return Name::fromUri(uri); }

TEST(Name, ReadsAndWritesUris) {
    for (const char* uri : {"/", "/a", "/007/seq=42", "/a%20b/%00"})
        EXPECT_EQ(name(uri).uri(), uri);
    EXPECT_THROW(name("a/b"), DecodeError);
    EXPECT_THROW(name("/%zz"), DecodeError);
}

TEST(Name, PrefixesEndAtComponents) {
    EXPECT_TRUE(name("/a").isPrefixOf(name("/a/b")));
    EXPECT_FALSE(name("/a").isPrefixOf(name("/ab")));
    EXPECT_EQ(name("/a/bc/d").commonPrefix(name("/a/bd/d")), name("/a"));
}

TEST(Name, SequenceNumbersKeepTheirWidth) {
    EXPECT_EQ(name("/a").withSequence(0).wire().size(),
              name("/a").withSequence(4'000'000'000).wire().size());
}

TEST(Name, RangesKeepTheWidthOfTheirStart) {
    EXPECT_EQ(parseNames("/x /{09..10}/y"),
              (std::vector{name("/x"), name("/09/y"), name("/10/y")}));
    EXPECT_THROW(parseNames("/{1..0}"), DecodeError);
}

TEST(Codec, InterestFollowsTheNdnPacketFormat) {
    EXPECT_EQ(encodePacket(Interest{name("/xid/1"), 0x01020304, 4s}),
              fromHex("0514 0708 0803786964 080131 0A0401020304 0C020FA0"));
}

TEST(Codec, ReadsCcnLitesData) {
    const Bytes bytes = fromHex("0619 0708 0803786964 080131 1400 150461626300 16031b0100 1700");
    EXPECT_EQ(std::get<Data>(decodePacket(bytes)), (Data{name("/xid/1"), Bytes("abc\0", 4)}));
}

std::vector<Packet> samples() {
    const Name item = name("/007/seq=1");
    return {Interest{item, 9},           Interest{item, 9, 600s},        Data{item, ""},
            Data{item, Bytes(252, 'x')}, Data{item, Bytes(70'000, 'x')}, Indication{item, 9},
            Nack{{item, 9, 4s}}};
}

TEST(Codec, EveryPacketComesBackAndHasItsStatedSize) {
    for (const Packet& packet : samples()) {
        EXPECT_EQ(encodePacket(packet).size(), encodedSize(packet));
        EXPECT_TRUE(decodePacket(encodePacket(packet)) == packet) << labelOf(packet);
    }
}

TEST(Aggregate, HoldsFiveInterestsInABeaconAndSixDataInAFrame) {
    std::vector<Packet> interests;
    std::vector<Packet> data;
    for (std::uint32_t i = 1; i <= 6; ++i) {
        interests.emplace_back(Interest{name(text("/00", i)).withSequence(i), i});
        data.emplace_back(Data{name("/000").withSequence(i), "abcd"});
    }
    EXPECT_GT(encodeAggregate(interests).size(), 127U - 33);
    interests.pop_back();
    EXPECT_LE(encodeAggregate(interests).size(), 127U - 33);
    EXPECT_LE(encodeAggregate(data).size(), 127U - 11);
    EXPECT_TRUE(decodeAggregate(encodeAggregate(interests)) == interests);
    EXPECT_TRUE(decodeAggregate(encodeAggregate(data)) == data);
}

TEST(Codec, DamagedBytesGiveOnlyDecodeErrors) {
    std::vector<Bytes> seeds{encodeAggregate({samples()[0], samples()[1]}),
                             encodeAggregate({samples()[2]})};
    for (const Packet& packet : samples())
        if (encodedSize(packet) < 1000) seeds.push_back(encodePacket(packet));
    Rng rng(3);
    int refused = 0;
    constexpr int kTries = 20'000;
    for (int i = 0; i < kTries; ++i) {
        const std::size_t seed = rng.below(seeds.size());
        Bytes bytes = seeds[seed];
        for (int flips = 0; flips < 2; ++flips)
            bytes[rng.below(bytes.size())] = static_cast<char>(rng.next());
        if (i % 4 == 0) bytes.resize(rng.below(bytes.size()));
        try {
            for (const Packet& packet :
                 seed < 2 ? decodeAggregate(bytes) : std::vector{decodePacket(bytes)})
                labelOf(packet);
        } catch (const DecodeError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, kTries / 4);
    EXPECT_LT(refused, kTries);
}

}  // namespace
}  // namespace loraicn
