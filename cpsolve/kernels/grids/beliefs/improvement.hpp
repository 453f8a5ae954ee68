// Improving a fill: large neighbourhood search (LNS), within iterated local search.
//
// A move opens a patch of cells and runs the beam there. Moves go where the fill has lately
// changed. When none is left to make, a restart builds a far larger patch anew, up to the whole
// grid, and moves then improve that copy. Whatever parts of it are better join the best fill.
//
// A fill can be a trap that no patch leads out of. So after a stall there is an episode on a rival:
// a new fill, improved in the same way until it passes the best fill or stalls in its turn.
#pragma once

#include "grids/beliefs/construction.hpp"
#include "grids/beliefs/shared_fill.hpp"

namespace cpsolve::beliefs {

class Improvement {
 public:
  // The `held` cells keep their letters.
  Improvement(Workbench& bench, Construction& construction, SharedFill& best, Variables held);

  // One move, or one run of a restart's beam. There must be a best fill. Each of the `walkers`
  // that share it makes only its part of the moves that a change calls for.
  void step(uint32_t walkers);

 private:
  bool check_progress();
  void begin_episode();
  void return_to_best();
  void restart(const Fill& best);
  void move(SharedFill& target, const Fill& before);
  bool is_same(Fill& fill, const Fill& before);
  void adapt(bool has_lived, bool is_unchanged);
  void merge(const Fill& before, const Fill& after, SharedFill& target);
  void note_changes(const Fill& fill, uint32_t visits);
  Variables patch_around(uint32_t centre, double cells);
  Fill opened(const Fill& fill, const Variables& patch) const;

  Workbench& bench_;
  const FactorGraph& graph_;
  Construction& construction_;
  SharedFill& best_;
  const Variables held_;

  SharedFill rival_;
  SharedFill* base_ = &best_;  // or the rival: what moves and restarts now improve
  bool wants_rival_ = false;
  bool is_for_rival_ = false;                 // of the restart in hand
  int64_t last_value_ = 0;                    // of the base
  double episode_start_ = 0, last_gain_ = 0;  // in counted work

  std::optional<Fill> origin_;        // of the restart in hand
  SharedFill trial_;                  // what that has become
  Fill seen_;                         // the fill that the visits are for
  std::vector<uint32_t> visits_due_;  // by cell
  double beta_ = kFirstMoveBeta, cells_ = kFirstMoveCells, moves_ = 0;
  double restart_heat_ = kRestartBeta;  // its beta, over that of a move
  uint64_t restarts_ = 0;
};

}  // namespace cpsolve::beliefs
