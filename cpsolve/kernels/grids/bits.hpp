// Sets as bits. Invariant: member n is bit n % 64 of word n / 64.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace cpsolve {

constexpr size_t words_for(size_t bits) { return (bits + 63) / 64; }
constexpr uint64_t bit_of(size_t place) { return uint64_t{1} << place % 64; }
constexpr uint64_t lowest_bits(size_t count) {
  return count < 64 ? bit_of(count) - 1 : ~uint64_t{0};
}

// Without a flag for the instruction, std::popcount is a call to a slow library function.
constexpr uint64_t count_bits(uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555u;
  bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
  return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56;
}

// Calls `visit` with the place of each set bit, lowest first.
template <class Visit>
void for_each_bit(uint64_t bits, Visit&& visit) {
  for (; bits; bits &= bits - 1) visit(static_cast<uint32_t>(std::countr_zero(bits)));
}

}  // namespace cpsolve
