// SPDX-License-Identifier: MIT
#include "core/mac/DeviceRandom.h"

#include <array>
#include <bit>
#include <cmath>
#include <random>

namespace loraicn {
namespace {

using Words = std::array<std::uint32_t, 64>;

/// The fractional bits of a root of each of the first primes (FIPS 180-4, 4.2.2 and 5.3.3).
Words rootsOfPrimes(long double degree) {
    Words words{};
    for (int count = 0, number = 2; count < 64; ++number) {
        int divisor = 2;
        while (number % divisor != 0) ++divisor;
        if (divisor == number)
            words.at(count++) = static_cast<std::uint32_t>(
                static_cast<std::uint64_t>(std::pow(number, 1 / degree) * 0x1p32L));
    }
    return words;
}

/// For a message of two words, which is a single block.
std::uint32_t sha256FirstWord(std::uint32_t first, std::uint32_t second) {
    static const Words kRounds = rootsOfPrimes(3);
    static const Words kStart = rootsOfPrimes(2);
    using std::rotr;
    Words w{first, second, 0x80000000};
    w[15] = 64;
    for (int t = 16; t < 64; ++t)
        w[t] = w[t - 16] + (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ (w[t - 15] >> 3)) +
               w[t - 7] + (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ (w[t - 2] >> 10));
    std::array<std::uint32_t, 8> state{};
    std::copy_n(kStart.begin(), state.size(), state.begin());
    for (int t = 0; t < 64; ++t) {
        const auto [a, b, c, d, e, f, g, h] = state;
        const std::uint32_t t1 =
            h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + kRounds[t] + w[t];
        const std::uint32_t t2 =
            (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        state = {t1 + t2, a, b, c, d + t1, e, f, g};
    }
    return state[0] + kStart[0];
}

Generator splitMix(std::uint32_t seed) {
    return [rng = Rng(seed)]() mutable { return rng.next32(); };
}

}  // namespace

// The constants of Knuth's MMIX. The low bits have short periods, so it gives the high ones.
Generator knuthLcg(std::uint32_t seed) {
    return [state = std::uint64_t{seed}]() mutable {
        state = (state * 6364136223846793005U) + 1442695040888963407U;
        return static_cast<std::uint32_t>(state >> 32);
    };
}

// Marsaglia, "Xorshift RNGs", 2003. A state of zero would stay zero.
Generator xorshift(std::uint32_t seed) {
    return [state = std::max(seed, 1U)]() mutable {
        state ^= state << 13;
        state ^= state >> 17;
        return state ^= state << 5;
    };
}

Generator mersenneTwister(std::uint32_t seed) { return std::mt19937(seed); }

Generator sha256Counter(std::uint32_t seed) {
    return [seed, counter = 0U]() mutable { return sha256FirstWord(seed, counter++); };
}

DeviceRandom::DeviceRandom(Host& host)
    : host_(host),
      make_(Parameters(host).choice<decltype(make_)>("backoffGenerator",
                                                     {{"ideal", splitMix},
                                                      {"lcg", knuthLcg},
                                                      {"xorshift", xorshift},
                                                      {"mt", mersenneTwister},
                                                      {"sha256", sha256Counter}})),
      seeding_(Parameters(host).choice<Seeding>("seeding", {{"entropy", Seeding::Fresh},
                                                            {"puf", Seeding::Fresh},
                                                            {"cpuid", Seeding::PerDevice},
                                                            {"constant", Seeding::Constant}})),
      deviceId_(Rng(host.rng().state() + 1).next32()) {
    boot();
}

void DeviceRandom::boot() {
    if (seeding_ != Seeding::Fresh)
        generator_ = make_(seeding_ == Seeding::PerDevice ? deviceId_ : 1);
    else if (make_ != splitMix)
        generator_ = make_(host_.rng().next32());
}

}  // namespace loraicn
