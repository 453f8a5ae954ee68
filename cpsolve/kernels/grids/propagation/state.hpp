// The values that each variable may still take, with a trail for undoing changes.
#pragma once

#include <algorithm>
#include <utility>

#include "grids/trie.hpp"

namespace cpsolve {

constexpr size_t words_for(size_t bits) { return (bits + 63) / 64; }
constexpr uint64_t bit_of(size_t place) { return uint64_t{1} << place % 64; }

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
  explicit State(const std::vector<uint32_t>& sizes) : sizes_(sizes.begin(), sizes.end()) {
    for (uint32_t size : sizes) domains_.push_back(full_bitset(size));
  }

  std::span<const uint64_t> domain(uint32_t variable) const { return domains_[variable]; }
  size_t size(uint32_t variable) const { return sizes_[variable]; }
  bool is_fixed(uint32_t variable) const { return sizes_[variable] == 1; }
  bool has(uint32_t variable, Value value) const {
    return domains_[variable][value / 64] & bit_of(value);
  }

  Value lowest(uint32_t variable) const {
    Value word = 0;
    while (!domains_[variable][word]) ++word;
    return word * 64 + static_cast<Value>(std::countr_zero(domains_[variable][word]));
  }

  Value highest(uint32_t variable) const {
    auto word = static_cast<Value>(domains_[variable].size() - 1);
    while (!domains_[variable][word]) --word;
    return word * 64 + 63 - static_cast<Value>(std::countl_zero(domains_[variable][word]));
  }

  // Removes the values that `keep` rejects. Returns whether any value is left.
  template <class Keep>
  bool narrow(uint32_t variable, Keep&& keep) {
    auto& domain = domains_[variable];
    uint64_t removed = 0;
    for (Value word = 0; word < domain.size(); ++word) {
      uint64_t gone = 0;
      for_each_bit(domain[word],
                   [&](Value bit) { gone |= uint64_t{!keep(word * 64 + bit)} << bit; });
      if (gone) set(domain[word], domain[word] & ~gone);
      removed += static_cast<uint64_t>(std::popcount(gone));
    }
    if (removed) {
      set(sizes_[variable], sizes_[variable] - removed);
      changed.push_back(variable);
    }
    return sizes_[variable] != 0;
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

 private:
  std::vector<std::vector<uint64_t>> domains_;
  std::vector<uint64_t> sizes_;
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
};

}  // namespace cpsolve
