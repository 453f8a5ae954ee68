// Checked and double-width arithmetic.
//
// Counts pass 64 bits, and a count that wrapped around would look like any other. Sums here are
// either wide enough or checked. Not every compiler has a 128-bit integer, hence `Wide`.
// Invariant: a result is exact, or an exception is thrown.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <stdexcept>

namespace patterns {

using Count = std::uint64_t;

// Every count is kept below 2^63, so that the sum of two cannot wrap around unseen.
inline void check_headroom(Count count) {
  if (count >> 63 != 0) throw std::overflow_error("a partial count does not fit in 63 bits");
}

inline void add_checked(Count& sum, Count term) { check_headroom(sum += term); }

// An unsigned sum of 128 bits. Its users show that it cannot overflow.
struct Wide {
  Count high = 0;
  Count low = 0;

  void add(const Wide& term) {
    low += term.low;
    high += term.high + (low < term.low);
  }

  void add_product(Count a, Count b) {
    if ((a | b) >> 32 == 0) return add({0, a * b});
    const Count a_high = a >> 32, a_low = a & 0xffffffff;
    const Count b_high = b >> 32, b_low = b & 0xffffffff;
    add({a_high * b_high, a_low * b_low});
    for (const Count middle : {a_high * b_low, a_low * b_high}) add({middle >> 32, middle << 32});
  }
};

}  // namespace patterns
