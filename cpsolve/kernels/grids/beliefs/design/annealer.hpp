// Simulated annealing of a pattern, for a high estimate of how many fills it has.
//
// Where blocks are tied to their images and words are long, messages about blocks freeze on the
// first pattern that they come near. This tries thousands, with one round of messages for each.
#pragma once

#include <optional>

#include "grids/beliefs/design/state.hpp"
#include "grids/beliefs/meter.hpp"
#include "grids/beliefs/random.hpp"

namespace cpsolve::beliefs::design {

// A grid in which each cell is a block, a given letter, or kWhite.
struct Outline {
  Letters cells;
  double value;
};

class Annealer {
 public:
  Annealer(const Brief& brief, WordIndex& index, Referee& referee, Meter& meter);

  // None if the rules refuse the given cells. A `hint`, unless empty, has blocks to start from.
  std::optional<Outline> anneal(const Letters& given, const Letters& hint, size_t moves,
                                Random& random);

 private:
  // What a run would send to its cells, if each were sent the usual frequencies of letters.
  struct Forecast {
    float share;  // for each cell, of the logarithm of its words' weight
    std::vector<float> messages;
  };
  struct Crossing {
    const float *across = nullptr, *down = nullptr;
    float term = 0;
  };
  struct Candidate {
    Pattern pattern;
    std::vector<Crossing> crossings;
    double value = 0, excess = 0;
  };

  Pattern with_blocks_of(const Letters& hint);
  bool move(Pattern& pattern, Random& random);
  void evaluate(Candidate& candidate);
  double hardest_window() const;
  const Forecast& forecast(size_t line, size_t start, size_t length);
  Forecast make_forecast(std::span<const Letter> letters);

  const Brief& brief_;
  const Geometry& geometry_;
  WordIndex& index_;
  Referee& referee_;
  Meter& meter_;
  double heat_ = -1;
  std::unordered_map<uint64_t, Forecast> forecasts_;  // by a hash of a run's letters

  // Of the latest call.
  Letters given_;
  Pattern fixed_;
  std::vector<const Forecast*> by_run_;
  std::vector<float> terms_;  // each cell's part in the value
};

}  // namespace cpsolve::beliefs::design
