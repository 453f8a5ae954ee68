// Radix sort.
//
// Tables are sorted once per cross, on keys of a few bytes. Comparison sorting would take longer
// than building them.
// Invariant: each pass is stable.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

#include "patterns/pulse.hpp"

namespace patterns::quadrants {

// Sorts by the bits of `key` from `lowest_bit` up, keeping ties in order. `spare` is scratch space.
template <class Item>
void radix_sort(std::vector<Item>& items, std::vector<Item>& spare, int lowest_bit, Pulse& pulse) {
  constexpr int kWidestDigit = 10;
  std::uint64_t varying = 0;
  for (const Item& item : items) varying |= item.key ^ items.front().key;
  const int bits = static_cast<int>(std::bit_width(varying)) - lowest_bit;
  if (bits <= 0) return;
  const int passes = (bits + kWidestDigit - 1) / kWidestDigit;
  const int width = (bits + passes - 1) / passes;
  const std::uint64_t mask = (std::uint64_t{1} << width) - 1;

  spare.resize(items.size());
  std::array<std::uint32_t, 1 << kWidestDigit> starts;
  const auto end = starts.begin() + (1 << width);
  for (int shift = lowest_bit; shift < lowest_bit + bits; shift += width) {
    std::fill(starts.begin(), end, 0);
    for (const Item& item : items) ++starts[item.key >> shift & mask];
    std::exclusive_scan(starts.begin(), end, starts.begin(), std::uint32_t{0});
    for (const Item& item : items) spare[starts[item.key >> shift & mask]++] = item;
    items.swap(spare);
    pulse.tick(items.size());
  }
}

}  // namespace patterns::quadrants
