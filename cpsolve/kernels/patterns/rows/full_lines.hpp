// Whole lines from pairs of half lines.
//
// Whole lines, judged by the automaton of half a line: each half is read from its own border, and
// the two must fit in the middle.
// Invariant: a line is allowed just when both halves are, and they fit.
#pragma once

#include <cstdint>
#include <vector>

#include "patterns/lines.hpp"

namespace patterns::rows {

class FullLines {
 public:
  FullLines(const LineAutomaton& halves, int size);

  Cells reversed(Cells row) const { return reversed_[row]; }

  // Whether two final states, which may be kDead, fit at a joint.
  bool halves_fit(int first, int joint, int second) const {
    return first != kDead && second != kDead && has(fitting_[joint][first], second);
  }

  bool is_valid(Cells white, Cells crossed) const;

  // Whether a row is valid with some choice of crossed cells.
  bool is_possible(Cells white) const;

 private:
  const LineAutomaton& halves_;
  int size_;
  std::vector<Cells> reversed_;
  std::vector<std::vector<std::uint32_t>> fitting_;  // by joint and state: a set of states
};

}  // namespace patterns::rows
