#include "grids/beliefs/design/designer.hpp"

namespace cpsolve::beliefs::design {

Designer::Designer(std::shared_ptr<const Vocabulary> vocabulary, Brief brief,
                   const std::string& path, uint64_t seed)
    : vocabulary_(std::move(vocabulary)),
      brief_(std::move(brief)),
      random_(seed),
      index_(*vocabulary_, brief_.sample_words, path, meter_),
      referee_(brief_.geometry, brief_.rules),
      network_(brief_, index_, referee_, meter_),
      beam_(brief_.geometry, network_, random_, meter_),
      annealer_(brief_, index_, referee_, meter_) {}

std::optional<Outline> Designer::outline(const Frame& frame, Letters given, const Letters& hint,
                                         double heat, size_t moves) {
  index_.prepare(heat);
  if (!frame.required.empty()) {
    const State* placed =
        beam_.place_required_words({frame, given, {heat, kLeastPenalty}}, {1, kBuildNoise});
    if (!placed) return {};
    given = placed->cells;
  }
  for (size_t cell = 0; cell < given.size(); ++cell) {
    const Letters& allowed = frame.allowed[cell];
    if (!allowed.empty() && given[cell] == kUnknown)
      given[cell] = allowed.size() == 1 ? allowed[0] : kWhite;
  }
  return annealer_.anneal(given, hint, moves, random_);
}

// Repairs are a local search for the dead end that leaves the fewest cells unknown.
std::optional<Draft> Designer::construct(const Frame& frame, const Letters& start, double heat) {
  Letters cells = start;
  DeadEnd current;
  size_t record = current.unknown;
  const size_t repairs = std::max(kRepairs, start.size() / kCellsPerRepair);
  const Climate climate{heat, std::lerp(kColdBuildPenalty, kFirstPenalty, heat)};
  const Beam::Shape shape{kBuildWidth, std::lerp(kColdBuildNoise, kBuildNoise, heat)};
  for (size_t in_vain = 0; in_vain <= repairs; ++in_vain) {
    if (const State* state = beam_.finish({frame, cells, climate}, shape)) return draft_of(*state);
    const double loss =
        static_cast<double>(beam_.dead_end().unknown) - static_cast<double>(current.unknown);
    if (loss <= kRepairSlack * random_.exponential()) current = beam_.dead_end();
    if (current.unknown < record) record = current.unknown, in_vain = 0;
    const double size = kRepairSize * random_.factor(kRepairSpread);
    cells = current.cells.empty() ? reopened(start, region(random_.below(start.size()), size))
                                  : reopened(current.cells, region(current.stuck_cell, size));
  }
  return {};
}

std::pair<Draft, Draft> Designer::improve(const Frame& frame, Draft draft, double heat,
                                          uint64_t work) {
  Draft best = draft;
  for (const uint64_t end = meter_.work + work; meter_.work < end;) {
    const Climate climate{heat, penalty_};
    const auto regions =
        regions_by_worth(draft, kRegionSize * random_.factor(kRegionSpread), kRegionsToReopen);
    const size_t centre = regions.front().front();
    const Letters cells = reopened(draft.cells, regions.front());
    // Left alone, the beam mostly finds its way back to the same words.
    const auto tabu = random_.uniform() < kTabuChance ? word_through(draft, centre) : std::nullopt;
    const double least = heat * draft.appeal - costs(brief_.quotas, draft.counts, climate) -
                         kMoveTemperature * random_.exponential();
    const Beam::Shape shape{kRegionWidth, kRegionNoise, least};
    if (const State* state = beam_.finish({frame, cells, climate, tabu}, shape)) {
      Draft found = draft_of(*state);
      if (found.faults() < best.faults()) best = found;
      if (state->value >= least) draft = std::move(found);
    }
    penalty_ = std::clamp(penalty_ * (draft.excess > 0 ? kPenaltyRise : kPenaltyFall),
                          kLeastPenalty, kMostPenalty);
  }
  return {std::move(draft), std::move(best)};
}

Letters Designer::part_of(const Draft& draft) {
  Letters kept(draft.cells.size(), kUnknown);
  const double size = kKeptShare * random_.factor(kKeptSpread) * static_cast<double>(kept.size());
  const auto regions = regions_by_worth(draft, size, kRegionsToKeep);
  for (size_t cell : regions.back()) kept[cell] = draft.cells[cell];
  return kept;
}

Draft Designer::draft_of(const State& state) const {
  Draft draft{state.cells, state.words, crossings_of(state), state.counts, state.appeal};
  std::ranges::sort(draft.words);  // so that the same words have the same sum
  for (Word word : draft.words) {
    draft.preferred += vocabulary_->preferred[word];
    draft.merit += vocabulary_->merits[word];
  }
  draft.excess = excess(brief_.quotas, state.counts);
  draft.flaws = flaws(brief_.quotas, state.counts);
  return draft;
}

std::vector<std::array<Word, 2>> Designer::crossings_of(const State& state) const {
  const Geometry& geometry = brief_.geometry;
  std::vector<std::array<Word, 2>> crossings(geometry.cells(), {Draft::kNoWord, Draft::kNoWord});
  for (size_t line = 0; line < geometry.lines(); ++line) {
    for_each_run(geometry.whole(line) & ~state.pattern.black[line],
                 [&](size_t start, size_t length) {
                   Letters letters;
                   for (size_t k = 0; k < length; ++k)
                     letters.push_back(state.cells[geometry.cell(line, start + k)]);
                   const auto word = std::ranges::find_if(state.words, [&](Word each) {
                     return std::ranges::equal(vocabulary_->spelling(each), letters);
                   });
                   for (size_t k = 0; k < length && word != state.words.end(); ++k)
                     crossings[geometry.cell(line, start + k)][line >= geometry.rows] = *word;
                 });
  }
  return crossings;
}

// Some at random, the poorest first. Each cell has its share of the appeal of its words.
std::vector<Designer::Region> Designer::regions_by_worth(const Draft& draft, double size,
                                                         size_t count) {
  std::vector<double> worths(draft.cells.size());
  for (size_t cell = 0; cell < worths.size(); ++cell) {
    if (draft.cells[cell] == vocabulary_->block) worths[cell] = -kWorthOfABlock;
    for (Word word : draft.crossings[cell]) {
      if (word != Draft::kNoWord)
        worths[cell] +=
            vocabulary_->appeals[word] / static_cast<double>(vocabulary_->length_of(word));
    }
  }
  std::vector<Region> regions;
  while (regions.size() < count) regions.push_back(region(random_.below(worths.size()), size));
  std::ranges::stable_sort(regions, {}, [&](const Region& cells) {
    double sum = 0;
    for (size_t cell : cells) sum += worths[cell];
    return sum;
  });
  return regions;
}

// An ellipse of about `size` cells, from its centre outwards.
Designer::Region Designer::region(size_t centre, double size) {
  const Geometry& geometry = brief_.geometry;
  const double stretch = random_.factor(kRegionStretch);
  const double row = static_cast<double>(geometry.places[centre].row) + random_.uniform() - 0.5;
  const double column =
      static_cast<double>(geometry.places[centre].column) + random_.uniform() - 0.5;
  std::vector<std::pair<double, size_t>> nearest;
  for (size_t cell = 0; cell < geometry.cells(); ++cell) {
    const double down = (static_cast<double>(geometry.places[cell].row) - row) * stretch;
    const double across = (static_cast<double>(geometry.places[cell].column) - column) / stretch;
    nearest.emplace_back(down * down + across * across, cell);
  }
  std::ranges::sort(nearest);
  nearest.resize(std::min(nearest.size(), 1 + static_cast<size_t>(size)));
  Region cells;
  for (const auto& [distance, cell] : nearest) cells.push_back(cell);
  return cells;
}

// A block can move only if its images can, so those are often cleared too.
Letters Designer::reopened(Letters cells, const Region& region) {
  const bool is_on_both_sides = random_.uniform() < kBothSides;
  for (size_t cell : region) {
    cells[cell] = kUnknown;
    for (size_t image : brief_.geometry.images[cell]) {
      if (is_on_both_sides || cells[image] >= vocabulary_->block) cells[image] = kUnknown;
    }
  }
  return cells;
}

// Across or down, at random.
std::optional<Word> Designer::word_through(const Draft& draft, size_t cell) {
  const Word word = draft.crossings[cell][random_.below(2)];
  return word == Draft::kNoWord ? std::nullopt : std::optional(word);
}

}  // namespace cpsolve::beliefs::design
