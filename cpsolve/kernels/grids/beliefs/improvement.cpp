#include "grids/beliefs/improvement.hpp"

namespace cpsolve::beliefs {
namespace {

// The factors whose rows differ, in groups that share no cell whose letter differs.
std::vector<std::vector<uint32_t>> changed_parts(const FactorGraph& graph, const Fill& before,
                                                 const Fill& after) {
  std::vector<std::vector<uint32_t>> parts;
  std::vector<bool> is_seen(graph.factors.size());
  for (uint32_t first = 0; first < graph.factors.size(); ++first) {
    if (is_seen[first] || before.rows[first] == after.rows[first]) continue;
    is_seen[first] = true;
    auto& part = parts.emplace_back(1, first);
    for (size_t i = 0; i < part.size(); ++i) {
      for (uint32_t cell : graph.factors[part[i]].cells) {
        if (before.letters[cell] == after.letters[cell]) continue;
        for (const Cell::Use& use : graph.cells[cell].uses) {
          if (!is_seen[use.factor]) part.push_back(use.factor);
          is_seen[use.factor] = true;
        }
      }
    }
  }
  return parts;
}

}  // namespace

Improvement::Improvement(Workbench& bench, Construction& construction, SharedFill& best,
                         Variables held)
    : bench_(bench),
      graph_(bench.graph),
      construction_(construction),
      best_(best),
      held_(std::move(held)),
      seen_(graph_),
      visits_due_(graph_.cells.size()) {}

void Improvement::step(uint32_t walkers) {
  const auto is_due = [&] { return std::ranges::max(visits_due_) > 0; };
  if (!origin_) {
    const bool has_stalled = check_progress();
    const Fill base = *base_->get();
    note_changes(base, base_ == &best_ ? (kVisits + walkers - 1) / walkers : kVisits);
    if (is_due()) return move(*base_, base);
    if (has_stalled && base_ == &rival_) return return_to_best();
    if (has_stalled) begin_episode();
    return restart(base);
  }
  if (!construction_.is_idle()) {
    if (const auto built = construction_.attempt()) trial_.set(*built);
    return;
  }
  const auto trial = trial_.get();
  if (trial) note_changes(*trial, kTrialVisits);
  if (is_due()) return move(trial_, *trial);
  seen_ = *std::exchange(origin_, {});
  trial_.set({});
  restart_heat_ =
      std::clamp(restart_heat_ * std::exp(kRestartStep * (trial.has_value() - kRestartSurvival)),
                 kLeastRestartBeta, kRestartBeta);
  if (!trial) return;
  merge(seen_, *trial, *base_);
  if (is_for_rival_) {
    wants_rival_ = false;
    rival_.set(seen_ = *trial);
    base_ = &rival_;
  }
}

// Returns whether the episode has stalled. A rival that passes the best fill becomes it.
bool Improvement::check_progress() {
  const Fill base = *base_->get();
  const auto now = static_cast<double>(bench_.meter.work);
  if (std::exchange(last_value_, base.value) != base.value) last_gain_ = now;
  if (base_ == &rival_ && base.value > best_.get()->value) {
    merge(*best_.get(), base, best_);
    base_ = &best_;
  }
  const double least = kLeastStall * static_cast<double>(graph_.cells.size());
  return graph_.has_objective &&
         now - last_gain_ > least + kStallShare * (last_gain_ - episode_start_);
}

// Beta and the size of moves adapt afresh, since they may have suited only the old fill.
void Improvement::begin_episode() {
  episode_start_ = last_gain_ = static_cast<double>(bench_.meter.work);
  beta_ = kFirstMoveBeta;
  moves_ = 0;
  wants_rival_ = true;
}

void Improvement::return_to_best() {
  merge(seen_ = *best_.get(), *rival_.get(), best_);
  base_ = &best_;
  last_value_ = seen_.value;
  last_gain_ = episode_start_ = static_cast<double>(bench_.meter.work);
}

void Improvement::restart(const Fill& best) {
  Random& random = bench_.random;
  const auto all = static_cast<double>(graph_.cells.size());
  const double least = kLeastRestart * cells_;
  const bool is_first = restarts_++ == 0;          // the first fill was built before beta was known
  is_for_rival_ = wants_rival_ && !is_for_rival_;  // not every time, since it may never succeed
  const double range = std::max(1., kMostRestart * all / least);
  const double cells = is_first || is_for_rival_
                           ? all
                           : least * std::pow(range, std::pow(random.uniform(), kRestartSkew));
  const auto centre = static_cast<uint32_t>(random.below(graph_.cells.size()));
  origin_ = best;
  construction_.start(opened(best, patch_around(centre, cells)),
                      {.beta = restart_heat_ * beta_ * random.factor(kBetaSpread),
                       .jitter = is_first ? 0 : kRestartJitter * random.uniform(),
                       .noise = kRestartNoise,
                       .negligible = kRootNegligible,
                       .width = kRestartWidth * random.factor(kRestartWidthSpread),
                       .attempts = kRestartAttempts});
}

void Improvement::move(SharedFill& target, const Fill& before) {
  Random& random = bench_.random;
  Region& region = bench_.region;
  Variables due;
  for (uint32_t cell = 0; cell < visits_due_.size(); ++cell) {
    if (visits_due_[cell] > 0) due.push_back(cell);
  }
  const Variables patch =
      patch_around(due[random.below(due.size())], cells_ * random.factor(kMoveCellsSpread));
  for (uint32_t cell : patch) visits_due_[cell] -= visits_due_[cell] > 0;
  Fill fill = opened(before, patch);
  region.negligible = kRootNegligible;
  bool has_lived = bench_.open(fill, beta_ * random.factor(kBetaSpread), before.value);
  region.negligible = kMoveNegligible;
  has_lived = has_lived && bench_.complete(bench_.root, kMoveWidth, kMoveNoise, fill);
  adapt(has_lived, has_lived && is_same(fill, before));
  if (has_lived) merge(before, fill, target);
}

// Under an objective it goes by value, since a tiny patch can often swap words that score alike.
bool Improvement::is_same(Fill& fill, const Fill& before) {
  if (fill.rows == before.rows) return true;
  return graph_.has_objective && bench_.judge(fill) && fill.value == before.value;
}

// Stochastic approximation: steps that shrink, towards a set share of each outcome.
void Improvement::adapt(bool has_lived, bool is_unchanged) {
  const double step = kLastStep + kFirstStep / (1 + ++moves_ / kMovesToSettle);
  beta_ = std::clamp(beta_ * std::exp(step * (has_lived - kSurvival)), kLeastBeta, kMostBeta);
  if (!has_lived) return;
  cells_ = std::clamp(cells_ * std::exp(kCellsStep * step * (is_unchanged - kSameness)),
                      kLeastMoveCells, kMostMoveCells);
}

// Each part of a change stands or falls alone (partition crossover). So it can also be applied to
// a fill that another thread has changed elsewhere in the meantime.
void Improvement::merge(const Fill& before, const Fill& after, SharedFill& target) {
  const auto offer = [&](Fill fill) {
    if (bench_.judge(fill)) target.offer(fill);
  };
  const auto parts = changed_parts(graph_, before, after);
  for (const auto& part : parts) {
    Fill fill = *target.get();
    for (uint32_t factor : part) fill.write(graph_, factor, after.rows[factor]);
    offer(std::move(fill));
  }
  if (!parts.empty()) offer(after);
}

// A change that gains nothing earns no visits, or a plateau would never be left.
void Improvement::note_changes(const Fill& fill, uint32_t visits) {
  if (fill.value != seen_.value || seen_.rows.front() == Fill::kOpen) {
    for (size_t cell = 0; cell < fill.letters.size(); ++cell) {
      if (fill.letters[cell] != seen_.letters[cell]) visits_due_[cell] = visits;
    }
  }
  seen_ = fill;
}

Variables Improvement::patch_around(uint32_t centre, double cells) {
  return bench_.neighbourhoods.around({centre}, static_cast<size_t>(cells), bench_.random);
}

Fill Improvement::opened(const Fill& fill, const Variables& patch) const {
  Fill open = fill;
  for (uint32_t cell : patch) open.open(graph_, cell);
  for (uint32_t cell : held_) open.letters[cell] = fill.letters[cell];
  return open;
}

}  // namespace cpsolve::beliefs
