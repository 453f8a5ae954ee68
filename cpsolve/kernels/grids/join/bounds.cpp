#include "grids/join/bounds.hpp"

#include <algorithm>

#include "grids/row_finder.hpp"

namespace cpsolve {
namespace {

// Adds a variable's weights to the first step whose word settles its value, if any does.
bool add_to_parts(uint32_t variable, const std::vector<int64_t>& weights, const Formula& formula,
                  const Weave& weave, const Index& index,
                  std::vector<std::vector<int64_t>>& parts) {
  const Definition* lookup = nullptr;
  if (variable >= formula.letter_variables) {
    lookup = &formula.definitions[variable - formula.letter_variables];
    if (!lookup->rows) return false;
  }
  for (size_t step = 0; step < parts.size(); ++step) {
    const Table& lead = weave.lead(step);
    Positions places;
    for (uint32_t input : lookup ? lookup->inputs : Variables{variable})
      places.push_back(position_of(lead, input));
    if (std::ranges::max(places) == lead.variables.size()) continue;
    std::optional<RowFinder> finder;
    if (lookup) finder.emplace(lookup->rows, places.size());
    for (size_t word = 0; word < parts[step].size(); ++word) {
      const auto letters = (*lead.rows)[index.steps[step].rows[word]];
      Value value = letters[places[0]];
      if (lookup) {
        const uint32_t row = finder->find(letters.data(), places.data());
        value = row == RowFinder::kNone ? lookup->fallback : (*lookup->rows)[row].back();
      }
      parts[step][word] += weights[value];
    }
    return true;
  }
  return false;
}

}  // namespace

RunningSum::RunningSum(const Sum& sum, const Formula& formula, const Weave& weave,
                       const Index& index)
    : least_after(index.steps.size()), most_after(index.steps.size()) {
  for (const Step& step : index.steps) parts.emplace_back(step.rows.size());
  int64_t least = 0, most = 0;
  for (size_t i = 0; i < sum.variables.size(); ++i) {
    if (add_to_parts(sum.variables[i], sum.weights[i], formula, weave, index, parts)) continue;
    least += std::ranges::min(sum.weights[i]);
    most += std::ranges::max(sum.weights[i]);
  }
  for (size_t step = parts.size(); step-- > 0;) {
    least_after[step] = least;
    most_after[step] = most;
    least += std::ranges::min(parts[step]);
    most += std::ranges::max(parts[step]);
  }
  if (parts.size() > 1) {
    least_ = least - least_after[parts.size() - 2];
    most_ = most - most_after[parts.size() - 2];
  }
}

bool RunningSum::can_prune(int64_t low, int64_t high) const {
  if (parts.size() < 2 || least_ == most_) return false;
  return least_ + most_after[parts.size() - 2] < low ||
         most_ + least_after[parts.size() - 2] > high;
}

}  // namespace cpsolve
