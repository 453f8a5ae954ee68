// A chunked arena.
//
// Storage for the parts of a layer, which can run to gigabytes. A vector would copy them all each
// time it grew, taking twice the memory and a second in which the count could not be stopped.
// Invariant: what is stored never moves.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace patterns::quadrants {

template <class Item>
class Arena {
 public:
  // Room for `count` items side by side. It stays where it is until `clear`.
  std::span<Item> take(std::size_t count) {
    while (free_.size() < count) {
      if (chunks_used_ == chunks_.size()) chunks_.emplace_back(std::max(count, kChunk));
      free_ = chunks_[chunks_used_++];
    }
    const std::span<Item> taken = free_.first(count);
    free_ = free_.subspan(count);
    size_ += count;
    return taken;
  }

  // Keeps the memory, for the next layer.
  void clear() {
    chunks_used_ = size_ = 0;
    free_ = {};
  }

  std::size_t size() const { return size_; }

 private:
  static constexpr std::size_t kChunk = 1 << 16;

  std::vector<std::vector<Item>> chunks_;
  std::size_t chunks_used_ = 0;
  std::span<Item> free_;
  std::size_t size_ = 0;
};

}  // namespace patterns::quadrants
