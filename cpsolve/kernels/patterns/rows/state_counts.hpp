// An open-addressed hash table.
//
// How many partial patterns are in each state. Adding to this is the innermost step of the count,
// so it is one flat array, where a standard map would allocate each state and chase a pointer to
// it.
// Invariant: each state has one entry.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "patterns/arithmetic.hpp"
#include "patterns/rows/state.hpp"

namespace patterns::rows {

class StateCounts {
 public:
  // `count` is not zero, which marks a free slot.
  void add(const State& state, Count count) {
    if (used_ * 2 >= slots_.size()) grow();
    Slot& slot = find(state);
    used_ += slot.count == 0;
    slot.state = state;
    add_checked(slot.count, count);
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const Slot& slot : slots_) {
      if (slot.count != 0) visit(slot.state, slot.count);
    }
  }

 private:
  struct Slot {
    State state;
    Count count = 0;
  };

  Slot& find(const State& state) {
    const auto words = state.words();
    const std::uint64_t mixed = words[0] * 0x9e3779b97f4a7c15 + words[1] * 0xc2b2ae3d27d4eb4f;
    for (std::size_t index = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93 >> 32;; ++index) {
      Slot& slot = slots_[index & (slots_.size() - 1)];
      if (slot.count == 0 || slot.state.words() == words) return slot;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
      if (slot.count != 0) find(slot.state) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t used_ = 0;
};

}  // namespace patterns::rows
