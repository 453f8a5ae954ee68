// The transfer-matrix method.
//
// The published method: build the top half of the pattern a row at a time, counting together the
// partial patterns that have the same future, and glue each to its own half turn. It is far slower
// than quadrants, but it covers even sizes, and the two check each other.
// Invariant: each partial pattern is counted in exactly one state.
#pragma once

#include "patterns/arithmetic.hpp"
#include "patterns/lines.hpp"
#include "patterns/pulse.hpp"

namespace patterns::rows {

// For an odd size, the joints of `lines` are the three symbols of a line's middle cell. For an even
// size there is one joint, with no cell.
Count count(const LineAutomaton& lines, int size, bool edge_rule, bool mirror, Pulse& pulse);

}  // namespace patterns::rows
