#include "patterns/rows/state.hpp"

#include <algorithm>

namespace patterns::rows {

std::optional<Components> Components::after(Cells row) const {
  Components result;
  for (std::size_t old = 0; old < count; ++old) {
    if ((cells[old] & row) == 0) return std::nullopt;
  }
  for (Cells rest = row; rest != 0; rest &= ~first_run(rest)) {
    result.cells[result.count++] = first_run(rest);
  }
  for (std::size_t old = 0; old < count; ++old) {
    Cells joined = 0;
    std::size_t kept = 0;
    for (std::size_t index = 0; index < result.count; ++index) {
      const Cells component = result.cells[index];
      if ((component & cells[old]) != 0) {
        joined |= component;
      } else {
        result.cells[kept++] = component;
      }
    }
    result.cells[kept] = joined;
    result.count = kept + 1;
  }
  return result;
}

Components State::components(Cells white) const {
  Components result{};
  for (; white != 0; white &= white - 1) {
    const int column = std::countr_zero(white);
    const std::size_t index = columns[column] >> kStateBits;
    result.cells[index] |= Cells{1} << column;
    result.count = std::max(result.count, index + 1);
  }
  return result;
}

void State::number(Components components) {
  const auto leftmost = [](Cells cells) { return std::countr_zero(cells); };
  for (const Cells component : components.all()) {
    const auto rank = std::ranges::count_if(
        components.all(), [&](Cells other) { return leftmost(other) < leftmost(component); });
    if (rank == 0) continue;
    for (Cells rest = component; rest != 0; rest &= rest - 1) {
      columns[leftmost(rest)] |= static_cast<std::uint8_t>(rank << kStateBits);
    }
  }
}

}  // namespace patterns::rows
