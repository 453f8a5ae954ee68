// Trailed domains: the values that each variable may still take, and a trail for undoing changes.
//
// Invariant: every change that backtracking must reverse goes through `set`.
#pragma once

#include <algorithm>
#include <utility>

#include "grids/bits.hpp"
#include "grids/formula.hpp"

namespace cpsolve {

// Calls `visit` with the place of each set bit of a bitset, lowest first.
template <class Visit>
void for_each_member(std::span<const uint64_t> bitset, Visit&& visit) {
  for (uint32_t word = 0; word < bitset.size(); ++word) {
    for_each_bit(bitset[word], [&](uint32_t bit) { visit(word * 64 + bit); });
  }
}

// A bitset with its first `bits` bits set.
inline std::vector<uint64_t> full_bitset(size_t bits) {
  std::vector<uint64_t> bitset(words_for(bits), ~uint64_t{0});
  if (bits % 64) bitset.back() = bit_of(bits) - 1;
  return bitset;
}

class State {
 public:
  explicit State(const std::vector<uint32_t>& sizes)
      : sizes_(sizes.begin(), sizes.end()), starts_{0} {
    for (uint32_t size : sizes) {
      std::ranges::copy(full_bitset(size), std::back_inserter(bits_));
      starts_.push_back(static_cast<uint32_t>(bits_.size()));
    }
  }

  std::span<const uint64_t> domain(uint32_t variable) const {
    return {bits_.data() + starts_[variable], bits_.data() + starts_[variable + 1]};
  }
  size_t size(uint32_t variable) const { return sizes_[variable]; }
  bool is_fixed(uint32_t variable) const { return sizes_[variable] == 1; }
  bool has(uint32_t variable, Value value) const {
    return bits_[starts_[variable] + value / 64] & bit_of(value);
  }

  Value lowest(uint32_t variable) const {
    const auto bits = domain(variable);
    Value word = 0;
    while (!bits[word]) ++word;
    return word * 64 + static_cast<Value>(std::countr_zero(bits[word]));
  }

  Value highest(uint32_t variable) const {
    const auto bits = domain(variable);
    auto word = static_cast<Value>(bits.size() - 1);
    while (!bits[word]) --word;
    return word * 64 + 63 - static_cast<Value>(std::countl_zero(bits[word]));
  }

  // Removes the values that `keep` rejects. Returns whether any value is left.
  template <class Keep>
  bool narrow(uint32_t variable, Keep&& keep) {
    return remove(variable, [&](Value word, uint64_t bits) {
      uint64_t gone = 0;
      for_each_bit(bits, [&](Value bit) { gone |= uint64_t{!keep(word * 64 + bit)} << bit; });
      return gone;
    });
  }

  // The same, given a bitset of the values to keep.
  bool keep_only(uint32_t variable, const uint64_t* kept) {
    return remove(variable, [&](Value word, uint64_t bits) { return bits & ~kept[word]; });
  }

  // Changes any word, here or in a propagator, in a way that `undo` reverses.
  void set(uint64_t& word, uint64_t value) {
    trail_.emplace_back(&word, std::exchange(word, value));
  }

  size_t mark() const { return trail_.size(); }

  void undo(size_t mark) {
    for (; trail_.size() > mark; trail_.pop_back()) *trail_.back().first = trail_.back().second;
  }

  Variables changed;  // since the search last woke their propagators
  uint64_t work = 0;  // roughly in simple operations, as a clock that is the same on every run

 private:
  template <class Gone>
  bool remove(uint32_t variable, Gone&& gone_from) {
    uint64_t removed = 0;
    for (uint32_t place = starts_[variable]; place < starts_[variable + 1]; ++place) {
      const uint64_t gone = gone_from(place - starts_[variable], bits_[place]);
      if (!gone) continue;
      set(bits_[place], bits_[place] & ~gone);
      removed += count_bits(gone);
    }
    if (removed) {
      set(sizes_[variable], sizes_[variable] - removed);
      changed.push_back(variable);
    }
    return sizes_[variable] != 0;
  }

  std::vector<uint64_t> sizes_;
  std::vector<uint32_t> starts_;
  std::vector<uint64_t> bits_;
  std::vector<std::pair<uint64_t*, uint64_t>> trail_;
};

// Enforces one constraint. It must fail, at the latest, once its variables are fixed and break it.
class Propagator {
 public:
  Propagator(Variables variables, bool reaches_fixpoint)
      : watched(std::move(variables)), is_idempotent(reaches_fixpoint) {}
  virtual ~Propagator() = default;

  virtual bool propagate(State& state) = 0;

  const Variables watched;
  const bool is_idempotent;  // so its own changes need not wake it
  bool is_queued = false;
  bool needs_fixed = false;  // so a variable wakes it only by becoming fixed
  uint64_t rows_left = 0;    // of a table, roughly. Those with the fewest run first.
};

}  // namespace cpsolve
