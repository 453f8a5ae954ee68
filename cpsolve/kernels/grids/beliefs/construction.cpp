#include "grids/beliefs/construction.hpp"

namespace cpsolve::beliefs {

void Construction::start(const Fill& given, const Plan& plan) {
  kept_ = given_ = given;
  plan_ = plan;
  width_ = plan.width;
  reopened_.clear();
  for (float& urgency : urgencies_) urgency = 1 + (urgency - 1) * kUrgencyKept;
  open_root();
}

void Construction::open_root() {
  bench_.region.negligible = plan_.negligible;
  bench_.region.jitter = plan_.jitter;
  if (!bench_.open(given_, plan_.beta)) abandon();
  bench_.region.jitter = 0;
}

std::optional<Fill> Construction::attempt() {
  if (is_idle()) return {};
  --plan_.attempts;
  Region& region = bench_.region;
  Fill reached = given_;
  start_ = bench_.root;
  region.negligible = plan_.negligible;
  if (region.hold(start_, kept_)) {
    region.negligible = kBeamNegligible;
    region.urgencies = urgencies_;
    const double noise = reopened_.empty() ? plan_.noise : kRepairNoise;
    const bool is_whole = bench_.complete(start_, width_, noise, reached);
    region.urgencies = {};
    if (is_whole && bench_.judge(reached)) {
      abandon();
      return reached;
    }
  } else {
    reached = kept_;
  }
  if (!is_idle()) reopen(reached);
  return {};
}

void Construction::reopen(const Fill& reached) {
  const uint32_t stuck = bench_.region.last_emptied();
  urgencies_[stuck] += kUrgencyStep;
  const Variables& seeds = bench_.graph.factors[stuck].cells;
  const bool is_same_place = std::ranges::find_first_of(seeds, reopened_) != seeds.end();
  cells_ = is_same_place ? std::min(cells_ * kRepairGrowth, kMostRepairCells) : kRepairCells;
  width_ = is_same_place ? std::min(width_ * kWidening, kMostWidth) : plan_.width;
  const size_t wanted =
      seeds.size() + static_cast<size_t>(cells_ * bench_.random.factor(kRepairSpread));
  reopened_ = bench_.neighbourhoods.around(seeds, wanted, bench_.random);
  // A repair that cannot grow is likely stuck on a side rule: on the cells that only such a rule
  // ties to it, or on the root's guess at how to meet one. So both are made anew.
  const bool is_stuck = is_same_place && reopened_.size() < wanted && bench_.graph.side_rules;
  kept_ = is_stuck ? given_ : reached;
  for (uint32_t cell : reopened_) kept_.open(bench_.graph, cell);
  const bool cools = is_same_place && bench_.graph.has_objective;
  if (cools) plan_.beta *= kCooling;
  if (cools || is_stuck) open_root();
}

}  // namespace cpsolve::beliefs
