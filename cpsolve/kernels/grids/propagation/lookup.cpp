#include "grids/propagation/lookup.hpp"

#include <numeric>

namespace cpsolve {
namespace {

Variables inputs_and_output(const Definition& lookup) {
  Variables variables = lookup.inputs;
  variables.push_back(lookup.variable);
  return variables;
}

}  // namespace

LookupPropagator::LookupPropagator(const Definition& lookup, const State& state)
    : Propagator(inputs_and_output(lookup), false),
      lookup_(lookup),
      live_(lookup.rows->count),
      live_count_(live_.size()) {
  std::iota(live_.begin(), live_.end(), 0);
  for (uint32_t variable : watched) found_.push_back(full_bitset(state.size(variable)));
}

bool LookupPropagator::propagate(State& state) {
  const size_t output = lookup_.inputs.size();
  const auto open =
      std::ranges::count_if(lookup_.inputs, [&](uint32_t v) { return !state.is_fixed(v); });
  for (auto& found : found_) std::ranges::fill(found, 0);
  size_t count = live_count_;
  state.work += 8 * (count + output);
  for (size_t place = count; place-- > 0;) {
    const auto row = (*lookup_.rows)[live_[place]];
    size_t position = 0;
    while (position < output && state.has(watched[position], row[position])) ++position;
    if (position < output) {
      std::swap(live_[place], live_[--count]);
    } else if (state.has(lookup_.variable, row[output])) {
      for (size_t i = 0; i <= output; ++i) found_[i][row[i] / 64] |= bit_of(row[i]);
    } else if (open == 1) {  // one value of the last open input would complete a forbidden row
      for (size_t i = 0; i < output; ++i) {
        if (!state.is_fixed(watched[i]))
          state.narrow(watched[i], [&](Value x) { return x != row[i]; });
      }
    }
  }
  if (count != live_count_) state.set(live_count_, count);
  if (open || !count) found_[output][lookup_.fallback / 64] |= bit_of(lookup_.fallback);
  if (!keep_only_found(state, output)) return false;
  for (size_t i = 0; i < output && !state.has(lookup_.variable, lookup_.fallback); ++i) {
    if (!keep_only_found(state, i)) return false;
  }
  return true;
}

bool LookupPropagator::keep_only_found(State& state, size_t position) {
  return state.keep_only(watched[position], found_[position].data());
}

}  // namespace cpsolve
