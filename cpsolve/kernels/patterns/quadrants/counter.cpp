#include "patterns/quadrants/counter.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "patterns/quadrants/radix_sort.hpp"

namespace patterns::quadrants {
namespace {

// Enough for the states of all the columns to share a word, and for a set of classes to be one.
constexpr int kMostStateBits = 5;

int bits_for(std::size_t values) {
  return values == 0 ? 0 : static_cast<int>(std::bit_width(values - 1));
}

}  // namespace

Counter::Counter(LineAutomaton lines, bool edge_rule, bool mirror)
    : lines_(std::move(lines)), half_(lines_.half()), mirror_(mirror), links_(half_) {
  for (const auto& states : lines_.states) {
    state_bits_ = std::max(state_bits_, bits_for(states.size()));
  }
  if (half_ < 1 || half_ > kLargestHalf || state_bits_ > kMostStateBits) {
    throw std::overflow_error("the states of the columns do not fit in 64 bits");
  }
  for (int joint = 0; joint < kArmJoints; ++joint) {
    class_bits_[joint] = bits_for(lines_.joints.at(joint).classes);
  }

  row_states_.assign(std::size_t{1} << 2 * half_, kDead);
  for (Cells white = 0; white < Cells{1} << half_; ++white) {
    bool possible = false;
    Cells crossed = 0;
    do {
      const int state = lines_.read(white, crossed);
      row_states_[white << half_ | crossed] = static_cast<std::int8_t>(state);
      possible |= state != kDead;
      crossed = (crossed - white) & white;  // the next subset
    } while (crossed != 0);
    if (possible) possible_rows_.push_back(white);
  }

  layers_.resize(half_ + 1);
  builder_.start({.edges = edge_rule ? kNoEdge : kBothEdges}, layers_[0]);
}

Wide Counter::count(const Arm& top, const Arm& left, Centre centre, Pulse& pulse) {
  build_layers(top, pulse);
  add_left_arm(top, left, centre, pulse);
  if (finished_.branches.empty()) return {};
  list_kinds();
  meeting_.reset(kinds_, half_, top.back() != kBlack, centre);
  const int kind_bits = bits_for(kinds_.size());
  tabulate(kind_bits, class_bits_of(left), pulse);
  if (!mirror_) {
    return join_.count_pairs(table_, fields(top, left, kind_bits), kind_bits, meeting_, pulse);
  }

  // All four quadrants are alike. Each line has one class, so a key is just a kind.
  Wide total;
  for (const auto [kind, count] : table_) total.add_product(count, meeting_.ways(kind, kind));
  return total;
}

void Counter::build_layers(const Arm& top, Pulse& pulse) {
  // A row depends on the colour of the arm's cell beside it, and on the joints above that.
  int depth = 0;
  if (!built_for_.empty()) {
    depth = static_cast<int>(std::ranges::mismatch(top, built_for_).in1 - top.begin());
    if (depth < half_ && top[depth] != kBlack && built_for_[depth] != kBlack) ++depth;
  }
  built_for_ = top;
  if (depth == half_) return;

  for (; depth < half_; ++depth) add_row(depth, top, pulse);
  last_outlooks_.clear();
  for (const Layer::Branch& branch : layers_[half_].branches) {
    last_outlooks_.push_back(outlook(half_, branch.columns));
  }
}

void Counter::add_row(int depth, const Arm& top, Pulse& pulse) {
  const Layer& layer = layers_[depth];
  const Cells arm_cell = Cells{top[depth] != kBlack} << half_;
  // Above the first row it is as if there were a black one.
  const int joint_above = depth == 0 ? kBlack : top[depth - 1];

  std::vector<std::uint64_t> symbols;
  for (const Cells row : possible_rows_) symbols.push_back(symbols_of(row | arm_cell, half_));

  steps_.clear();
  for (std::uint32_t branch = 0; branch < layer.branches.size(); ++branch) {
    const std::uint64_t columns = layer.branches[branch].columns;
    const Outlook above = outlook(depth, columns);
    for (std::size_t index = 0; index < symbols.size(); ++index) {
      if ((symbols[index] & above.refused) != 0) continue;
      const Cells row = possible_rows_[index] | arm_cell;
      const int row_class = finished_class(above, row, joint_above);
      if (row_class == kDead) continue;
      std::uint64_t key = 0;
      for (int column = half_ - 1; column >= 0; --column) {
        const LineState& state = lines_.states[depth][state_of(columns, column)];
        key = key << state_bits_ | state.next[symbol_at(row, with_neighbour(row), column)];
      }
      steps_.push_back(
          {key, branch, static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(row_class)});
    }
    pulse.tick(symbols.size());
  }
  builder_.advance(layer, steps_, class_bits_[joint_above], layers_[depth + 1], pulse);
}

void Counter::add_left_arm(const Arm& top, const Arm& left, Centre centre, Pulse& pulse) {
  const Layer& layer = layers_[half_];
  // A centre that must be white is linked in at once, which leaves fewer kinds of links.
  Cells row = Cells{!centre.black} << half_;
  std::uint64_t joints = 0;
  std::vector<int> open_columns;
  for (int column = 0; column < half_; ++column) {
    row |= Cells{left[column] != kBlack} << column;
    joints |= under(left[column], Cells{1} << column);
    if (class_bits_[left[column]] > 0) open_columns.push_back(column);
  }

  steps_.clear();
  for (std::uint32_t branch = 0; branch < layer.branches.size(); ++branch) {
    const Outlook& above = last_outlooks_[branch];
    if ((joints & above.refused) != 0) continue;
    const int row_class = finished_class(above, row, top.back());
    if (row_class == kDead) continue;
    std::uint64_t key = 0;
    for (const int column : open_columns) {
      const int state = state_of(layer.branches[branch].columns, column);
      key = key << class_bits_[left[column]] | lines_.joints[left[column]].exits[state];
    }
    steps_.push_back(
        {key, branch, static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(row_class)});
  }
  pulse.tick(layer.branches.size());
  builder_.advance(layer, steps_, class_bits_[top.back()], finished_, pulse);
}

// Numbers the links of the finished quadrants from 0, in the order of their ids.
void Counter::list_kinds() {
  kinds_.clear();
  kind_of_.assign(links_.size(), kDead);
  for (const Layer::Branch& branch : finished_.branches) {
    for (const Layer::Twig& twig : branch.twigs) kind_of_[twig.links] = 0;
  }
  for (std::size_t id = 0; id < kind_of_.size(); ++id) {
    if (kind_of_[id] == kDead) continue;
    kind_of_[id] = static_cast<int>(kinds_.size());
    kinds_.push_back(links_[static_cast<LinkCatalogue::Id>(id)]);
  }
}

// Flattens the finished quadrants into a table, sorted by rows, then columns, then kind.
void Counter::tabulate(int kind_bits, int column_bits, Pulse& pulse) {
  const int row_shift = column_bits + kind_bits;
  if (row_shift + finished_.row_class_bits >= 64) {
    throw std::overflow_error("the key of a quadrant does not fit in 63 bits");
  }
  table_.resize(finished_.tallies.size());
  auto entry = table_.begin();
  Count total = 0;  // the join relies on its being checked
  for (const Layer::Branch& branch : finished_.branches) {
    for (const Layer::Twig& twig : branch.twigs) {
      const std::uint64_t rest = branch.columns << kind_bits | kind_of_[twig.links];
      for (const Layer::Tally& tally : twig.tallies()) {
        *entry++ = {std::uint64_t{tally.row_classes} << row_shift | rest, tally.count};
        add_checked(total, tally.count);
      }
    }
  }
  radix_sort(table_, spare_table_, row_shift, pulse);
}

std::vector<Field> Counter::fields(const Arm& top, const Arm& left, int kind_bits) const {
  std::vector<Field> result;
  int shift = class_bits_of(top) + class_bits_of(left) + kind_bits;
  for (const Arm* arm : {&top, &left}) {
    for (const int joint : *arm) {
      const int bits = class_bits_[joint];
      shift -= bits;
      if (bits > 0) result.push_back({shift, bits, lines_.joints[joint].blocks});
    }
  }
  return result;
}

int Counter::class_bits_of(const Arm& arm) const {
  int bits = 0;
  for (const int joint : arm) bits += class_bits_[joint];
  return bits;
}

Counter::Outlook Counter::outlook(int depth, std::uint64_t columns) const {
  Outlook result{};
  for (int column = 0; column < half_; ++column) {
    const int index = state_of(columns, column);
    const LineState& state = lines_.states[depth][index];
    result.white |= Cells{state.white} << column;
    result.checked |= Cells{state.checked} << column;
    for (int choice = 0; choice < (depth < half_ ? 3 : kArmJoints); ++choice) {
      const int outcome = depth < half_ ? state.next[choice] : lines_.joints[choice].exits[index];
      result.refused |= under(choice, Cells{outcome == kDead} << column);
    }
  }
  return result;
}

// The class at `joint` of the newest row, once `row` lies under it; or kDead.
int Counter::finished_class(const Outlook& above, Cells row, int joint) const {
  const int state = row_states_[above.white << half_ | above.checked | (above.white & row)];
  return state == kDead ? kDead : lines_.joints[joint].exits[state];
}

}  // namespace patterns::quadrants
