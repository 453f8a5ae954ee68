// Chooses blocks and words together: annealing, a beam with repairs, and large neighbourhoods.
#pragma once

#include <tuple>

#include "grids/beliefs/design/annealer.hpp"
#include "grids/beliefs/design/beam.hpp"

namespace cpsolve::beliefs::design {

// A finished grid. It keeps every rule, except perhaps the quotas.
struct Draft {
  static constexpr Word kNoWord = ~Word{0};

  // Less is better.
  auto faults() const { return std::tuple(excess, -preferred, kFlawCost * flaws - merit); }

  Letters cells;
  std::vector<Word> words;
  std::vector<std::array<Word, 2>> crossings;  // by cell: its words across and down
  ByCount<double> counts;
  double appeal;
  double excess = 0, preferred = 0, flaws = 0, merit = 0;
};

// It belongs to one thread.
class Designer {
 public:
  Designer(std::shared_ptr<const Vocabulary> vocabulary, Brief brief, const std::string& path,
           uint64_t seed);

  Meter& meter() { return meter_; }

  // Places the required words, and anneals a pattern around them and the given cells. It starts
  // from the blocks of `hint`, which may be empty.
  std::optional<Outline> outline(const Frame& frame, Letters given, const Letters& hint,
                                 double heat, size_t moves);

  // Finishes an outline's cells, or a blank grid's. At a dead end it may change the blocks nearby.
  std::optional<Draft> construct(const Frame& frame, const Letters& start, double heat);

  // Makes moves for some work. Returns the last draft, and the best.
  std::pair<Draft, Draft> improve(const Frame& frame, Draft draft, double heat, uint64_t work);

  // The cells of one of its better regions, with the rest unknown.
  Letters part_of(const Draft& draft);

 private:
  using Region = std::vector<size_t>;

  Draft draft_of(const State& state) const;
  std::vector<std::array<Word, 2>> crossings_of(const State& state) const;
  std::vector<Region> regions_by_worth(const Draft& draft, double size, size_t count);
  Region region(size_t centre, double size);
  Letters reopened(Letters cells, const Region& region);
  std::optional<Word> word_through(const Draft& draft, size_t cell);

  std::shared_ptr<const Vocabulary> vocabulary_;
  Brief brief_;
  Meter meter_;
  Random random_;
  WordIndex index_;
  Referee referee_;
  Network network_;
  Beam beam_;
  Annealer annealer_;
  double penalty_ = kFirstPenalty;
};

}  // namespace cpsolve::beliefs::design
