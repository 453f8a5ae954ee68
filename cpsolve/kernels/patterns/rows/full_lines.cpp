#include "patterns/rows/full_lines.hpp"

namespace patterns::rows {
namespace {

std::vector<std::uint32_t> fitting_states(const Joint& joint) {
  const int states = static_cast<int>(joint.exits.size());
  const auto states_in = [&](Classes classes) {
    std::uint32_t result = 0;
    for (int state = 0; state < states; ++state) {
      if (joint.exits[state] != kDead && has(classes, joint.exits[state])) result |= 1u << state;
    }
    return result;
  };
  std::vector<std::uint32_t> fitting(states);
  for (const Block& block : joint.blocks) {
    const std::uint32_t first = states_in(block.first), second = states_in(block.second);
    for (int state = 0; state < states; ++state) {
      if (has(first, state)) fitting[state] |= second;
      if (has(second, state)) fitting[state] |= first;
    }
  }
  return fitting;
}

}  // namespace

FullLines::FullLines(const LineAutomaton& halves, int size)
    : halves_(halves), size_(size), reversed_(std::size_t{1} << size) {
  for (Cells row = 1; row < reversed_.size(); ++row) {
    reversed_[row] = reversed_[row >> 1] >> 1 | (row & 1) << (size - 1);
  }
  for (const Joint& joint : halves.joints) fitting_.push_back(fitting_states(joint));
}

bool FullLines::is_valid(Cells white, Cells crossed) const {
  const int joint = size_ % 2 == 1 ? symbol_at(white, crossed, size_ / 2) : 0;
  return halves_fit(halves_.read(white, crossed), joint,
                    halves_.read(reversed(white), reversed(crossed)));
}

bool FullLines::is_possible(Cells white) const {
  for (Cells crossed = white;; crossed = (crossed - 1) & white) {
    if (is_valid(white, crossed)) return true;
    if (crossed == 0) return false;
  }
}

}  // namespace patterns::rows
