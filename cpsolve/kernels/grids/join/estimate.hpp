// A model of the join's size, so that its order can be chosen before it starts.
//
// It treats each letter as an independent draw from the words of the table that fixes it. It is
// wrong by a similar factor for every order. Invariant: it gives the same answer every time.
#pragma once

#include <map>

#include "grids/join/plan.hpp"

namespace cpsolve {

class Estimator {
 public:
  Estimator(std::vector<Table> tables, size_t variables);

  const std::vector<Table>& tables() const { return tables_; }

  struct Size {
    double candidates;  // the ways to take these leading tables' words that no table rules out
    double range;       // how many of the last one's words agree with the letters known before it
  };
  Size size_after(const Positions& leads);

  // Entry [corner][letter] is low if, beside that corner, the search is cheaper with `letter` in
  // the first word than in its mirror image.
  std::vector<LetterShares> costs_in_first_word(const JoinPlan& plan);

  // The share of the work under each word of a first leading table, as it was given.
  std::vector<double> weigh_first_words(const Table& first, uint32_t lead);

 private:
  // The different combinations of letters that words have at some positions, or a sample of them.
  struct Projection {
    std::vector<uint8_t> letters;
    double scale = 1;
  };
  // For each variable, the shares that it is drawn from, or null if it is not yet fixed.
  using Draws = std::vector<const LetterShares*>;

  Draws draws_after(const Positions& leads) const;
  const Projection& project(const Tuples& words, const Positions& positions);
  // Calls `visit` with each combination of a table's letters at fixed variables, and its chance.
  template <class Visit>
  void for_each_combination(const Table& table, const Draws& draws, Visit&& visit);
  double chance_of_passing(const Table& table, const Draws& draws);
  double words_agreeing(const Table& table, const Draws& draws);

  std::vector<Table> tables_;
  size_t variables_;
  std::map<const Tuples*, std::vector<LetterShares>> shares_;
  std::map<std::pair<const Tuples*, Positions>, Projection> projections_;
  std::map<std::tuple<const Tuples*, Draws, bool>, double> known_;
};

}  // namespace cpsolve
