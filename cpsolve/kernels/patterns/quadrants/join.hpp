// A recursive merge join.
//
// Counts the ordered pairs of quadrants that fit together around one cross.
//
// Trying every pair would take the square of the table's size. Instead the lines are settled one at
// a time. For each block of classes that fit, the entries on either side of it are merged, which
// adds up those that differed only on this line, and the two merged lists go on to the next line.
// Invariant: merging keeps the total weight of the pairs that fit.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "patterns/arithmetic.hpp"
#include "patterns/pulse.hpp"
#include "patterns/quadrants/meeting.hpp"

namespace patterns::quadrants {

// How many quadrants look the same from the cross.
struct Entry {
  std::uint64_t key;  // from the top: a field with the class of each line, then the kind of links
  Count count;
};

// The part of a key that belongs to one line through the cross.
struct Field {
  int shift, bits;
  std::span<const Block> blocks;
};

class Join {
 public:
  // `table` is sorted, and its counts add up to less than 2^63. So no merged count overflows, and
  // the result, at most twice the square of that, fits in 128 bits.
  Wide count_pairs(std::span<const Entry> table, std::span<const Field> fields, int kind_bits,
                   Meeting& meeting, Pulse& pulse);

 private:
  using List = std::span<const Entry>;

  // A list cut up by the class of one line.
  struct Split {
    Split(List list, const Field& field);
    List operator[](int line_class) const { return {begin[line_class], end[line_class]}; }

    Classes classes = 0;
    std::array<const Entry*, 32> begin, end;
  };

  void pair_within(List list, std::size_t line);
  void pair_across(List first, List second, std::size_t line);
  void pair_links(List first, List second, Wide& sum);
  List merge(const Split& split, Classes classes, std::size_t line, int side);

  std::span<const Field> fields_;
  std::uint64_t kind_mask_ = 0;
  Meeting* meeting_ = nullptr;
  Pulse* pulse_ = nullptr;
  Wide alike_;   // pairs from a list and itself
  Wide unlike_;  // the other pairs, in one of their two orders
  std::vector<std::array<std::vector<Entry>, 2>> merged_;  // by line and side
  std::vector<Entry> spare_;
};

}  // namespace patterns::quadrants
