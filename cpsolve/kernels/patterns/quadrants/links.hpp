// Connectivity on a frontier, memoised.
//
// Which white cells of a partial quadrant are connected. Only two kinds of cell matter to the rest
// of the pattern: those of the newest row, and those of the top arm. Few arrangements of them
// occur, so each gets a number, and the effect of adding a row is worked out once.
// Invariant: equal arrangements have one number.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "patterns/lines.hpp"

namespace patterns::quadrants {

// Connected cells. The low bits are the newest row's, with the top arm's cell last; from
// kFirstArmRun up, each bit is one white run of the top arm, counting from the border.
using Group = std::uint32_t;
constexpr int kFirstArmRun = 16;
constexpr Group kRowCells = (1u << kFirstArmRun) - 1;

constexpr int kLargestHalf = 12;

// The borders on which there is a white cell.
enum Edges : std::uint32_t { kNoEdge = 0, kTopEdge = 1, kLeftEdge = 2, kBothEdges = 3 };

struct Links {
  // In descending order, then zeros. There is at most one per run of the row and of the arm.
  std::array<Group, kLargestHalf + 2> groups{};
  std::uint32_t edges = kNoEdge;
  std::uint32_t next_row_edges = kLeftEdge | kTopEdge;  // the borders that the next row can touch

  bool operator==(const Links&) const = default;
};

class LinkCatalogue {
 public:
  using Id = std::int32_t;

  explicit LinkCatalogue(int half) : half_(half), successors_(std::size_t{2} << half) {}

  Id id_of(const Links& links);
  const Links& operator[](Id id) const { return links_[id]; }
  std::size_t size() const { return links_.size(); }

  // The links once `row` is added, or kDead if that cuts some white cells off for good.
  Id after(Id id, Cells row) {
    const std::vector<Id>& known = successors_[row];
    if (static_cast<std::size_t>(id) < known.size() && known[id] != kUnknown) return known[id];
    return learn(id, row);
  }

 private:
  static constexpr Id kUnknown = -2;

  struct Hash {
    std::size_t operator()(const Links& links) const;
  };

  Id learn(Id id, Cells row);
  Id add_row(const Links& before, Cells row);

  int half_;
  std::vector<Links> links_;
  std::unordered_map<Links, Id, Hash> ids_;
  std::vector<std::vector<Id>> successors_;  // by row, then by id
};

}  // namespace patterns::quadrants
