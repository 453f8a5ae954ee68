// Batching: solutions are gathered, since each call into Python costs the interpreter's lock.
// Invariant: each solution that is added is emitted once, by the next flush.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <utility>

#include "grids/formula.hpp"

namespace cpsolve {

// What all the threads of one search share.
struct Progress {
  static constexpr int64_t kHighest = int64_t{1} << 62;  // beyond any sum

  // Returns whether an objective's value is the best so far.
  bool improve(int64_t value) {
    for (int64_t known = best; known < value;) {
      if (best.compare_exchange_weak(known, value)) return true;
    }
    return false;
  }

  std::atomic<int64_t> best = -kHighest;
  std::atomic<uint64_t> nodes = 0;
};

class Reporter {
 public:
  // Receives a count and that many records. It throws to stop the search.
  using Emit = std::function<void(uint64_t, std::span<const uint8_t>)>;

  // A record takes `value_bytes` per value: 1, sizeof(Value), or 0 to count only.
  Reporter(Emit emit, size_t value_bytes) : emit_(std::move(emit)), value_bytes_(value_bytes) {}

  void add(std::span<const Value> solution) {
    ++count_;
    if (value_bytes_ == 1) {
      records_.insert(records_.end(), solution.begin(), solution.end());
    } else if (value_bytes_ != 0) {
      const auto* bytes = reinterpret_cast<const uint8_t*>(solution.data());
      records_.insert(records_.end(), bytes, bytes + solution.size_bytes());
    }
    if (records_.size() >= kBatchBytes) flush();
  }

  // Searches call this as they go, so that fills stream out and a stop is noticed.
  void tick() {
    if (++ticks_ % kTicksPerClockRead == 0 && Clock::now() >= due_) flush();
  }

  void flush() {
    emit_(count_, records_);
    count_ = 0;
    records_.clear();
    due_ = next_due();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr size_t kBatchBytes = 1 << 17;
  static constexpr uint64_t kTicksPerClockRead = 32;
  static constexpr Clock::duration kShortestInterval = std::chrono::milliseconds(1);
  static constexpr Clock::duration kLongestInterval = std::chrono::milliseconds(25);

  // A run starts threads of its own. They report often while they are young, so that a brief run
  // does not wait for its first fill, or to be stopped.
  static Clock::time_point next_due() {
    const auto now = Clock::now();
    thread_local const auto first_report = now;
    return now + std::clamp((now - first_report) / 4, kShortestInterval, kLongestInterval);
  }

  Emit emit_;
  size_t value_bytes_;
  uint64_t count_ = 0;
  uint64_t ticks_ = 0;
  std::vector<uint8_t> records_;
  Clock::time_point due_ = next_due();
};

}  // namespace cpsolve
