#include "grids/beliefs/design/pattern.hpp"

#include <algorithm>

#include "grids/beliefs/random.hpp"

namespace cpsolve::beliefs::design {
namespace {

constexpr size_t kVerdicts = 1 << 14;
constexpr size_t kKnownLines = 1 << 12;
constexpr size_t kCorner = 3;  // no grid has a shorter side

// Tarjan's depth-first search for articulation points, on a grid with a border of blocks.
struct Articulation {
  static constexpr size_t kPitch = kLongestLine + 2;
  static constexpr uint16_t kBlack = 0, kUnseen = 1;

  // Returns the earliest cell that the subtree of this one touches.
  uint16_t visit(size_t cell) {
    const uint16_t first = order[cell] = next++;
    uint16_t earliest = first;
    size_t severed = 0, largest = 0;
    for (size_t near : {cell + 1, cell + kPitch, cell - 1, cell - kPitch}) {
      if (order[near] == kBlack) continue;
      if (order[near] != kUnseen) {
        earliest = std::min(earliest, order[near]);
        continue;
      }
      const size_t before = next;
      const uint16_t touched = visit(near);
      earliest = std::min(earliest, touched);
      if (touched < first) continue;
      severed += next - before;
      largest = std::max(largest, next - before);
    }
    most_cut_off = std::max(most_cut_off, std::min(severed, cells - 1 - largest));
    return earliest;
  }

  size_t seen() const { return next - kUnseen - 1u; }

  std::array<uint16_t, kPitch * kPitch> order{};
  uint16_t next = kUnseen + 1;
  size_t cells = 0, most_cut_off = 0;
};

}  // namespace

Referee::Referee(const Geometry& geometry, PatternRules rules)
    : geometry_(geometry),
      rules_(std::move(rules)),
      verdicts_(kVerdicts),
      known_lines_(kKnownLines) {}

void Referee::paint(Pattern& pattern, size_t cell, bool is_black, uint64_t& changed) const {
  LineMasks& masks = is_black ? pattern.black : pattern.white;
  const auto mark = [&](size_t line, size_t place) {
    if (!(masks[line] >> place & 1)) changed |= bit_of(line);
    masks[line] |= mask_of(place, 1);
  };
  geometry_.for_each_line(cell, mark);
  for (size_t image : geometry_.images[cell]) geometry_.for_each_line(image, mark);
}

void Referee::erase(Pattern& pattern, size_t cell, uint64_t& changed) const {
  const auto clear = [&](size_t line, size_t place) {
    changed |= bit_of(line);
    pattern.black[line] &= ~mask_of(place, 1);
  };
  geometry_.for_each_line(cell, clear);
  for (size_t image : geometry_.images[cell]) geometry_.for_each_line(image, clear);
}

bool Referee::follow_lines(Pattern& pattern, uint64_t changed) const {
  while (changed) {
    const auto line = static_cast<size_t>(std::countr_zero(changed));
    changed &= changed - 1;
    const auto [black, white] =
        possible({pattern.black[line], pattern.white[line], geometry_.length(line)});
    if (!(black | white) || pattern.black[line] & pattern.white[line]) return false;
    const Mask undecided = ~(pattern.black[line] | pattern.white[line]), blocks = black;
    for_each_bit((black ^ white) & undecided, [&](size_t place) {
      paint(pattern, geometry_.cell(line, place), blocks >> place & 1, changed);
    });
  }
  return true;
}

bool Referee::accepts(const Pattern& pattern) {
  uint64_t hash = 0;
  for (size_t row = 0; row < geometry_.rows; ++row) hash = Random(hash + pattern.black[row]).next();
  uint64_t& verdict = verdicts_[hash / 2 % kVerdicts];
  if (verdict / 2 != hash / 2) verdict = hash / 2 * 2 + has_good_blocks(pattern);
  return verdict % 2 && !is_taken(pattern);
}

Referee::Colours Referee::possible(const Line& line) const {
  const uint64_t hash = Random((uint64_t{line.black} << 32 | line.white) + line.length).next();
  auto& [known, colours] = known_lines_[hash % kKnownLines];
  if (known != line) known = line, colours = find_possible(line);
  return colours;
}

// A path from block to block, where stop 0 and the last are the borders and stop p + 1 is cell p.
Referee::Colours Referee::find_possible(const Line& line) const {
  const size_t last = line.length + 1;
  const Mask whole = mask_of(0, line.length);
  const uint64_t stops = lowest_bits(last + 1) & ~(uint64_t{line.white} << 1);
  const Mask passable = whole & ~line.black;
  const auto next_stops = [&](size_t stop) {
    const bool may_be_empty = rules_.may_blocks_touch || stop == 0 || stop + 1 == last;
    const auto room = static_cast<size_t>(std::countr_one(passable >> stop));
    return ((rules_.run_lengths | Mask{may_be_empty}) & lowest_bits(room + 1)) << (stop + 1) &
           stops;
  };
  uint64_t reached = 1, finishing = bit_of(last), white = 0;
  for (size_t stop = 0; stop < last; ++stop) {
    if (reached >> stop & 1) reached |= next_stops(stop);
  }
  for (size_t stop = last; stop-- > 0;) {
    const uint64_t next = reached >> stop & 1 ? next_stops(stop) & finishing : 0;
    if (!next) continue;
    finishing |= bit_of(stop);
    white |= std::bit_floor(next) - bit_of(stop + 1);
  }
  return {static_cast<Mask>(finishing >> 1) & whole, static_cast<Mask>(white >> 1)};
}

bool Referee::is_taken(const Pattern& pattern) const {
  return std::ranges::any_of(rules_.taken, [&](const std::vector<Mask>& black) {
    for (size_t row = 0; row < geometry_.rows; ++row) {
      if (pattern.black[row] != black[row]) return false;
      if ((pattern.white[row] | black[row]) != geometry_.whole(row)) return false;
    }
    return true;
  });
}

bool Referee::has_good_blocks(const Pattern& pattern) const {
  for (size_t edge : {size_t{0}, geometry_.rows - 1, geometry_.rows, geometry_.lines() - 1}) {
    if (!rules_.allows_black_edge && pattern.black[edge] == geometry_.whole(edge)) return false;
  }
  return !is_untidy(pattern) && is_well_connected(pattern);
}

bool Referee::is_untidy(const Pattern& pattern) const {
  for (size_t row = 0; row + 1 < geometry_.rows; ++row) {
    const Mask stacked = pattern.black[row] & pattern.black[row + 1];
    if (stacked & stacked >> 1 & rules_.heapless[row]) return true;
  }
  for (size_t line = 0; line < geometry_.lines(); ++line) {
    Mask starts = pattern.black[line];  // of walls that are longer than `length`
    for (size_t length = 0; starts && length < rules_.longest_wall; ++length) starts &= starts >> 1;
    if (starts) return true;
  }
  for (size_t top : {size_t{0}, geometry_.rows - kCorner}) {
    for (size_t left : {size_t{0}, geometry_.columns - kCorner}) {
      size_t blocks = 0;
      for (size_t row = top; row < top + kCorner; ++row)
        blocks += count_bits(pattern.black[row] & mask_of(left, kCorner));
      if (blocks > rules_.most_in_corner) return true;
    }
  }
  return false;
}

// Undecided cells count as white, so this also refuses to wall in cells that could all be black.
bool Referee::is_well_connected(const Pattern& pattern) const {
  Articulation search;
  size_t start = 0;
  for (size_t row = 0; row < geometry_.rows; ++row) {
    for_each_bit(geometry_.whole(row) & ~pattern.black[row], [&](size_t column) {
      start = (row + 1) * Articulation::kPitch + column + 1;
      search.order[start] = Articulation::kUnseen;
      ++search.cells;
    });
  }
  if (search.cells == 0) return false;
  search.visit(start);
  return search.seen() == search.cells && search.most_cut_off <= rules_.most_cut_off;
}

}  // namespace cpsolve::beliefs::design
