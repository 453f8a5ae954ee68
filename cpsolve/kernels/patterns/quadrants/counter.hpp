// Meet in the middle, over quadrants.
//
// Counts the patterns around one central cross: builds the table of the quadrants that fit it, a
// row at a time, and joins that table with itself. docs/patterns.md has the pictures.
// Invariant: each pattern is one ordered pair of quadrants around one cross.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "patterns/lines.hpp"
#include "patterns/quadrants/join.hpp"
#include "patterns/quadrants/layer.hpp"

namespace patterns::quadrants {

// From the border inwards, the joint that each cell of an arm offers the line that crosses it.
// Joint 0 is a black cell.
using Arm = std::vector<int>;
constexpr int kArmJoints = 4;

// Keeps the layers of the last top arm, so crosses are best taken in order of their top arms.
// One thread at a time may use it, and none after it has thrown.
class Counter {
 public:
  Counter(LineAutomaton lines, bool edge_rule, bool mirror);

  Wide count(const Arm& top, const Arm& left, Centre centre, Pulse& pulse);

 private:
  // What the columns of a branch say about the row that comes next.
  struct Outlook {
    std::uint64_t refused;  // by `under`: the symbols, or at last the joints, that kill a column
    Cells white, checked;   // of the newest row
  };

  void build_layers(const Arm& top, Pulse& pulse);
  void add_row(int depth, const Arm& top, Pulse& pulse);
  void add_left_arm(const Arm& top, const Arm& left, Centre centre, Pulse& pulse);
  void list_kinds();
  void tabulate(int kind_bits, int column_bits, Pulse& pulse);
  std::vector<Field> fields(const Arm& top, const Arm& left, int kind_bits) const;

  int class_bits_of(const Arm& arm) const;
  Outlook outlook(int depth, std::uint64_t columns) const;
  int finished_class(const Outlook& above, Cells row, int joint) const;
  int state_of(std::uint64_t columns, int column) const {
    return static_cast<int>(columns >> column * state_bits_) & ((1 << state_bits_) - 1);
  }

  const LineAutomaton lines_;
  const int half_;
  const bool mirror_;
  int state_bits_ = 0;
  std::array<int, kArmJoints> class_bits_{};
  std::vector<std::int8_t> row_states_;  // `lines_.read`, by white cells and then crossed cells
  std::vector<Cells> possible_rows_;

  LinkCatalogue links_;
  LayerBuilder builder_{links_};
  std::vector<Step> steps_;
  Arm built_for_;
  std::vector<Layer> layers_;           // by the number of rows
  std::vector<Outlook> last_outlooks_;  // by branch of the last layer

  Layer finished_;
  std::vector<Links> kinds_;  // the links that occur in `finished_`
  std::vector<int> kind_of_;  // by links
  std::vector<Entry> table_, spare_table_;
  Meeting meeting_;
  Join join_;
};

}  // namespace patterns::quadrants
