// Propagators for the primitives other than tables.
#pragma once

#include "grids/propagation/state.hpp"

namespace cpsolve {

// They refer to the formula, which must outlive them.
std::vector<std::unique_ptr<Propagator>> propagators_beside_tables(const Formula& formula);

}  // namespace cpsolve
