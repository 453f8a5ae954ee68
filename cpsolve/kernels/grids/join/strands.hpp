// Strands: how each table follows the search, as a trie that reads at most one letter a step.
//
// Invariant: every table is enforced by its strands, or by filtering a leading table's words, or is
// listed as unenforced, to be tested on finished grids.
#pragma once

#include "grids/join/words.hpp"

namespace cpsolve {

struct Strand {
  enum class End {
    kWord,    // a crossing table: reaching the end is all that it demands
    kPrefix,  // a leading table: the end says which of its words its own step may take
    kLetter,  // a further known letter of a leading table, kept until its step
  };

  uint32_t table;
  End end;
  Positions positions;     // in the table, in the order read
  Positions steps;         // at which each is read
  uint32_t last_step = 0;  // that needs it
};

struct Weave {
  // `leads` are the places of the tables whose words the steps take.
  Weave(std::vector<Table> tables, Positions leads, size_t variables);

  const Table& lead(size_t step) const { return tables[leads[step]]; }

  std::vector<Table> tables;
  Positions leads;
  Positions step_of;  // the step that fixes each variable
  std::vector<Strand> strands;
  std::vector<Table> unenforced;
  bool is_empty = false;  // some table has no word left
};

}  // namespace cpsolve
