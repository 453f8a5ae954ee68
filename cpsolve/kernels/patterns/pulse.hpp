// Cooperative cancellation.
//
// A count can run for hours without the GIL, and must still stop at Ctrl-C or a time limit. Loops
// report their work here, and every so often a callback gets the chance to throw.
// Invariant: the callback is due after a bounded amount of reported work.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <utility>

namespace patterns {

class Pulse {
 public:
  explicit Pulse(std::function<void()> poll) : poll_(std::move(poll)) {}

  // `work` is roughly a number of table entries touched.
  void tick(std::size_t work) {
    work_ += work;
    if (work_ < kWorkBetweenClockReadings) return;
    work_ = 0;
    if (Clock::now() - last_poll_ < kTimeBetweenPolls) return;
    poll_();
    last_poll_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t kWorkBetweenClockReadings = 1 << 15;
  static constexpr std::chrono::milliseconds kTimeBetweenPolls{50};

  std::function<void()> poll_;
  std::size_t work_ = 0;
  Clock::time_point last_poll_ = Clock::now();
};

}  // namespace patterns
