// An open-addressed hash table of rows. Invariant: it is never more than half full.
#pragma once

#include <bit>

#include "grids/formula.hpp"

namespace cpsolve {

class RowFinder {
 public:
  static constexpr uint32_t kNone = ~uint32_t{0};

  // Rows are known by their first `key_length` values. Of those that share a key, the first counts.
  RowFinder(SharedTuples rows, size_t key_length)
      : rows_(std::move(rows)),
        key_length_(key_length),
        slots_(std::bit_ceil(4 * rows_->count + 2), kNone) {
    for (uint32_t row = 0; row < rows_->count; ++row) {
      const size_t slot = slot_of([&](size_t place) { return (*rows_)[row][place]; });
      if (slots_[slot] == kNone) slots_[slot] = row;
    }
  }

  // The row whose key is the values at some places.
  uint32_t find(const Value* values, const uint32_t* places) const {
    return slots_[slot_of([&](size_t place) { return values[places[place]]; })];
  }

 private:
  template <class Key>
  size_t slot_of(Key&& key) const {
    uint64_t hash = 0;
    for (size_t place = 0; place < key_length_; ++place) hash = hash * 129 + key(place);
    for (size_t slot = hash * 0x9E3779B97F4A7C15u >> 32;; ++slot) {
      slot &= slots_.size() - 1;
      if (slots_[slot] == kNone) return slot;
      const auto row = (*rows_)[slots_[slot]];
      size_t place = 0;
      while (place < key_length_ && row[place] == key(place)) ++place;
      if (place == key_length_) return slot;
    }
  }

  SharedTuples rows_;
  size_t key_length_;
  std::vector<uint32_t> slots_;
};

}  // namespace cpsolve
