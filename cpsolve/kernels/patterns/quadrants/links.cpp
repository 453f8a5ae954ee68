#include "patterns/quadrants/links.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace patterns::quadrants {

std::size_t LinkCatalogue::Hash::operator()(const Links& links) const {
  std::uint64_t hash = links.edges;
  for (const Group group : links.groups) hash = hash * 0x9e3779b97f4a7c15 + group;
  return static_cast<std::size_t>(hash ^ hash >> 32);
}

LinkCatalogue::Id LinkCatalogue::id_of(const Links& links) {
  const auto [entry, is_new] = ids_.try_emplace(links, static_cast<Id>(links_.size()));
  if (is_new) links_.push_back(links);
  return entry->second;
}

LinkCatalogue::Id LinkCatalogue::learn(Id id, Cells row) {
  const Id successor = add_row(links_[id], row);
  successors_[row].resize(links_.size(), kUnknown);
  return successors_[row][id] = successor;
}

LinkCatalogue::Id LinkCatalogue::add_row(const Links& before, Cells row) {
  Group seen = 0;
  for (const Group group : before.groups) seen |= group;
  const Group next_arm_run = Group{1} << (kFirstArmRun + std::popcount(seen & ~kRowCells));

  Links result;
  auto end = result.groups.begin();
  for (Cells rest = row; rest != 0; rest &= ~first_run(rest)) {
    const Cells run = first_run(rest);
    const bool starts_arm_run = has(run, half_) && !has(seen, half_);
    *end++ = run | (starts_arm_run ? next_arm_run : 0);
  }

  // Each old group fuses the new groups that lie under it, and hands them its runs of the arm.
  for (const Group old : before.groups) {
    if (old == 0) break;
    Group fused = old & ~kRowCells;
    end = std::remove_if(result.groups.begin(), end, [&](Group group) {
      const bool touches = (group & old & kRowCells) != 0;
      if (touches) fused |= group;
      return touches;
    });
    if (fused == 0) return kDead;
    *end++ = fused;
  }
  std::fill(end, result.groups.end(), 0);
  std::ranges::sort(result.groups, std::greater{});

  const std::uint32_t touched =
      (row != 0 ? kTopEdge : kNoEdge) | (has(row, 0) ? kLeftEdge : kNoEdge);
  result.edges = before.edges | (touched & before.next_row_edges);
  result.next_row_edges = kLeftEdge;
  return id_of(result);
}

}  // namespace patterns::quadrants
