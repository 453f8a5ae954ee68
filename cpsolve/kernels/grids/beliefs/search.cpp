#include "grids/beliefs/search.hpp"

namespace cpsolve::beliefs {

void Team::suggest(std::vector<Value> letters) {
  Fill fill(search->graph);
  fill.letters = std::move(letters);
  suggestion.set(std::move(fill));
}

Walker::Walker(std::shared_ptr<Team> team, uint64_t seed)
    : team_(std::move(team)),
      graph_(team_->search->graph),
      bench_(graph_, seed),
      construction_(bench_),
      improvement_(bench_, construction_, team_->best, team_->cells) {
  ++team_->walkers;
}

void Walker::run(uint64_t work, Reporter& reporter) {
  bench_.meter.reporter = &reporter;
  for (const uint64_t end = bench_.meter.work + work; bench_.meter.work < end;) {
    bench_.meter.add(1000);
    ++moves_;
    step();
    team_->search->progress->nodes += 1 + bench_.region.take_decisions();
  }
}

void Walker::step() {
  if (auto fill = team_->suggestion.take()) {
    construction_.abandon();
    if (bench_.open(*fill, 0) && bench_.complete(bench_.root, 1, 0, *fill) && bench_.judge(*fill))
      team_->best.offer(*fill);
  }
  if (!is_improving_) {
    if (!team_->best.get()) return construct();
    construction_.abandon();
    is_improving_ = true;
  }
  improvement_.step(team_->walkers);
  const Fill best = *team_->best.get();
  if (graph_.has_objective || best.rows != reported_) report(best);
}

// Each start that fails is followed by a longer one, with a lower beta.
void Walker::construct() {
  if (starts_ == 0 && !team_->cells.empty()) {
    const auto earlier = team_->search->latest.get();
    if (const auto found = earlier ? adapt(*earlier) : std::nullopt) return accept(*found);
  }
  if (construction_.is_idle()) {
    const bool is_first = starts_ == 0;
    construction_.start(
        next_assignment(),
        {.beta = kFirstBeta * std::pow(kCooling, failed_starts_),
         .jitter = is_first ? 0 : kLaterJitter,
         .noise = graph_.has_objective ? kFirstNoise : kPlainNoise,
         .negligible = 0,  // repairs may need any word
         .width = kFirstWidth,
         .attempts =
             std::min(kFirstAttempts * std::pow(kAttemptsGrowth, failed_starts_), kMostAttempts)});
    ++failed_starts_;
  }
  if (const auto found = construction_.attempt()) accept(*found);
}

void Walker::accept(const Fill& fill) {
  failed_starts_ = 0;
  if (!team_->is_rebuilding) team_->best.offer(fill);
  report(fill);
}

Fill Walker::next_assignment() {
  Fill given(graph_);
  const auto letters = team_->assignments[starts_++ % team_->assignments.count];
  for (size_t i = 0; i < letters.size(); ++i) given.letters[team_->cells[i]] = letters[i];
  return given;
}

// Opens ever more of an earlier fill, around the cube's cells.
std::optional<Fill> Walker::adapt(const Fill& earlier) {
  const Fill given = next_assignment();
  bench_.region.negligible = 0;
  for (double cells = kRepairCells; cells < static_cast<double>(graph_.cells.size()) / 2;
       cells *= kRepairGrowth) {
    Fill fill = earlier;
    const size_t count = team_->cells.size() + static_cast<size_t>(cells);
    for (uint32_t cell : bench_.neighbourhoods.around(team_->cells, count, bench_.random)) {
      fill.open(graph_, cell);
      fill.letters[cell] = given.letters[cell];
    }
    if (bench_.open(fill, kFirstBeta) &&
        bench_.complete(bench_.root, kFirstWidth, kFirstNoise, fill) && bench_.judge(fill))
      return fill;
  }
  return {};
}

void Walker::report(const Fill& fill) {
  GuidedSearch& search = *team_->search;
  if (graph_.has_objective && !search.progress->improve(fill.value)) return;
  reported_ = fill.rows;
  search.latest.set(fill);
  bench_.meter.reporter->add(fill.letters);
  bench_.meter.reporter->flush();
}

}  // namespace cpsolve::beliefs
