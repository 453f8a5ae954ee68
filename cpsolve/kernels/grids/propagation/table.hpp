// Keeps a table arc consistent: by compact-table while many rows are left, and by simple tabular
// reduction once they are few.
//
// Invariant: the rows that agree with the domains as last seen are the set bits of `live_` or, once
// `is_listed_`, the first `rows_left` of `list_`.
#pragma once

#include "grids/propagation/state.hpp"

namespace cpsolve {

// For each position and value, a bitset of the rows that have it.
class Supports {
 public:
  Supports(const Tuples& rows, const std::vector<uint32_t>& sizes);

  // A variable with thousands of values can make these too large. The rows are then listed.
  bool exist() const { return !bits_.empty(); }
  const uint64_t* of(size_t position, Value value) const {
    return bits_.data() + (starts_[position] + value) * words_;
  }

  // If no variable has over 32 values: each row's values as single bits, padded to whole vectors.
  static constexpr size_t kVector = 4;
  std::vector<uint32_t> one_hot;

 private:
  size_t words_;
  std::vector<size_t> starts_;
  std::vector<uint64_t> bits_;
};

class TablePropagator final : public Propagator {
 public:
  TablePropagator(const Table& table, const Supports& supports, const State& state);

  bool propagate(State& state) override;

  // Adds to each value's score the remaining rows that have it at a position. If `by_rank`, early
  // rows weigh more, since they are the commoner words.
  void weigh_values(size_t position, bool by_rank, std::span<double> scores, State& state) const;

 private:
  // What the table last knew of the variable at a position.
  struct Seen {
    std::vector<uint64_t> domain;
    uint64_t size;
    std::vector<uint32_t> last_support;  // per value, the word of `live_` where a row was found
    std::vector<uint64_t> found;         // scratch: values met while reading rows
  };

  void drop_rows(State& state, size_t position);
  bool has_support(size_t position, Value value);
  void remember(State& state, size_t position);
  void start_list(State& state);
  bool reduce_list(State& state);
  template <size_t Vectors>
  bool reduce_one_hot(State& state);

  const Tuples& rows_;
  const Supports& supports_;
  std::vector<uint64_t> live_;
  std::vector<uint32_t> live_words_;  // the first `live_count_` are the non-zero words of `live_`
  uint64_t live_count_;
  uint64_t has_run_ = 0;
  uint64_t is_listed_ = 0;
  std::vector<uint32_t> list_;
  std::vector<Seen> seen_;
  std::vector<uint64_t> mask_;
};

}  // namespace cpsolve
