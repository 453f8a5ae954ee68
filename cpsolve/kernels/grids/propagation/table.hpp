// Keeps a table arc consistent, with its remaining rows in a bitset (the compact-table method).
#pragma once

#include "grids/propagation/state.hpp"

namespace cpsolve {

// For each position and value, a bitset of the rows that have it.
class Supports {
 public:
  Supports(const Tuples& rows, const std::vector<uint32_t>& sizes);

  // An alphabet of thousands can make these too large. The table then reads its rows instead.
  bool exist() const { return !bits_.empty(); }
  const uint64_t* of(size_t position, Value value) const {
    return bits_.data() + (starts_[position] + value) * words_;
  }

 private:
  size_t words_;
  std::vector<size_t> starts_;
  std::vector<uint64_t> bits_;
};

class TablePropagator final : public Propagator {
 public:
  TablePropagator(const Table& table, const Supports& supports, const State& state);

  bool propagate(State& state) override;

  // Adds to each value's score the weight of the remaining rows that have it at a position. Early
  // rows weigh more, since they are the commoner words.
  void weigh_values(size_t position, std::vector<double>& scores) const;

 private:
  // What the table last knew of the variable at a position.
  struct Seen {
    std::vector<uint64_t> domain;
    uint64_t size;
    std::vector<uint32_t> last_support;  // per value, the word of `live_` where a row was found
    std::vector<uint64_t> found;         // scratch: values met while reading rows
  };

  bool drop_rows(State& state, size_t position);
  bool has_support(size_t position, Value value);
  bool read_rows(State& state);
  void remember(State& state, size_t position);
  void replace_live(State& state, size_t place, uint64_t rows);

  const Tuples& rows_;
  const Supports& supports_;
  std::vector<uint64_t> live_;
  std::vector<uint32_t> live_words_;  // the first `live_count_` are the non-zero words of `live_`
  uint64_t live_count_;
  uint64_t has_run_ = 0;
  std::vector<Seen> seen_;
  std::vector<uint64_t> mask_;
};

}  // namespace cpsolve
