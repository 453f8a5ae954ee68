// Forward checking for tuples that must differ, and bounds for tuples in order.
//
// Invariant: each fails, at the latest, once its variables are fixed and break it.
#pragma once

#include "grids/propagation/state.hpp"

namespace cpsolve {

// They refer to the formula, which must outlive them.
std::vector<std::unique_ptr<Propagator>> comparison_propagators(const Formula& formula);

}  // namespace cpsolve
