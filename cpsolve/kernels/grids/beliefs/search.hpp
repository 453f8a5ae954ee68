// The guided search: constructions until there is a fill, and then large neighbourhoods.
//
// It proves nothing. Invariant: every choice depends on the seed and on counted work alone, so one
// walker always takes the same path.
#pragma once

#include "grids/beliefs/improvement.hpp"

namespace cpsolve::beliefs {

// What all the searches of one formula share.
struct GuidedSearch {
  GuidedSearch(const Formula& formula, const std::string& vector_path,
               std::shared_ptr<Progress> shared)
      : graph(formula, vector_path), progress(std::move(shared)) {}

  const FactorGraph graph;
  const std::shared_ptr<Progress> progress;
  SharedFill latest;  // for another cube to start from
};

// What the walkers in one cube share: its letter variables take one of its assignments.
struct Team {
  // With `rebuilds`, each fill is made afresh, which varies them. Otherwise each comes from the
  // last.
  Team(std::shared_ptr<GuidedSearch> whole, Variables cube_cells, Tuples cube_letters,
       bool rebuilds)
      : search(std::move(whole)),
        cells(std::move(cube_cells)),
        assignments(std::move(cube_letters)),
        is_rebuilding(rebuilds) {}

  // A fill of the cube that something else has found, to go on from if it is better.
  void suggest(std::vector<Value> letters);

  const std::shared_ptr<GuidedSearch> search;
  const Variables cells;
  const Tuples assignments;
  const bool is_rebuilding;
  SharedFill best;  // which they all improve
  SharedFill suggestion;
  std::atomic<uint32_t> walkers = 0;
};

class Walker {
 public:
  Walker(std::shared_ptr<Team> team, uint64_t seed);

  // Searches for at least `work` more, and reports each fill at once. With an objective those are
  // the best so far, and without one they may repeat. After an exception it must not run again.
  void run(uint64_t work, Reporter& reporter);

  uint64_t work() const { return bench_.meter.work; }
  uint64_t moves() const { return moves_; }

 private:
  void step();
  Fill next_assignment();
  std::optional<Fill> adapt(const Fill& earlier);
  void construct();
  void accept(const Fill& fill);
  void report(const Fill& fill);

  const std::shared_ptr<Team> team_;
  const FactorGraph& graph_;
  Workbench bench_;
  Construction construction_;
  Improvement improvement_;
  uint64_t starts_ = 0, moves_ = 0;
  double failed_starts_ = 0;
  bool is_improving_ = false;
  std::vector<uint32_t> reported_;  // the rows of its last fill
};

}  // namespace cpsolve::beliefs
