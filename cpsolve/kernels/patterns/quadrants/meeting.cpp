#include "patterns/quadrants/meeting.hpp"

#include <array>
#include <bit>
#include <span>
#include <tuple>

namespace patterns::quadrants {
namespace {

using Parts = std::uint64_t;

Parts half_turn(Parts parts) { return std::rotl(parts, 32); }

// Moves a group from the north-west quadrant to the north-east: the same top arm, the other side.
Parts mirrored(Group group) { return (group & ~kRowCells) | half_turn(group & kRowCells); }

// All that can be reached from `reached` through `groups`.
Parts spread(Parts reached, std::span<const Parts> groups) {
  for (Parts before = 0; before != reached;) {
    before = reached;
    for (const Parts group : groups) reached |= (group & reached) != 0 ? group : 0;
  }
  return reached;
}

}  // namespace

void Meeting::reset(const std::vector<Links>& kinds, int half, bool top_arm_ends_white,
                    Centre centre) {
  kinds_ = kinds;
  ways_.assign(kinds.size() * kinds.size(), kUnknown);
  centre_ = centre;

  Group arms = 0;
  for (const Group group : kinds.front().groups) arms |= group;
  white_parts_ = arms | half_turn(arms);

  Group around = Group{1} << half | (arms & Group{1} << (half - 1));
  if (top_arm_ends_white) around |= std::bit_floor(arms);
  around_centre_ = around | half_turn(around);
}

unsigned Meeting::learn(std::size_t first, std::size_t second) {
  const auto answer = static_cast<std::uint8_t>(work_out(kinds_[first], kinds_[second]));
  ways_[first * kinds_.size() + second] = ways_[second * kinds_.size() + first] = answer;
  return answer;
}

unsigned Meeting::work_out(const Links& first, const Links& second) const {
  if ((first.edges | second.edges) != kBothEdges) return 0;

  std::array<Parts, 4 * std::tuple_size_v<decltype(Links::groups)>> storage;
  std::size_t size = 0;
  const auto add_with_image = [&](Parts group) {
    if (std::has_single_bit(group)) return;
    storage[size++] = group;
    storage[size++] = half_turn(group);
  };
  for (auto group = first.groups.begin(); group != first.groups.end() && *group != 0; ++group) {
    add_with_image(*group);
  }
  for (auto group = second.groups.begin(); group != second.groups.end() && *group != 0; ++group) {
    add_with_image(mirrored(*group));
  }
  const std::span groups(storage.data(), size);

  const auto connected_from = [&](Parts start) {
    return start != 0 && (white_parts_ & ~spread(start, groups)) == 0;
  };
  return (centre_.black && connected_from(std::bit_floor(white_parts_))) +
         (centre_.white && connected_from(around_centre_));
}

}  // namespace patterns::quadrants
