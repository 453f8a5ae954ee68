// A memoised test of connectivity.
//
// Whether two quadrants, each used twice around the cross, make a pattern that is connected and
// touches every border. That depends only on their links, and the join asks about the same few
// pairs of links over and over, so the answers are kept for the length of a cross.
// Invariant: a kept answer depends on the two links and the cross alone.
#pragma once

#include <cstdint>
#include <vector>

#include "patterns/quadrants/links.hpp"

namespace patterns::quadrants {

// The colours that the central cell may have.
struct Centre {
  bool black, white;
};

class Meeting {
 public:
  // `kinds` are the links of finished quadrants, whose newest row is the left arm. From here on
  // they are known by their place in it.
  void reset(const std::vector<Links>& kinds, int half, bool top_arm_ends_white, Centre centre);

  // For how many colours of the centre the pair makes a valid pattern: 0, 1 or 2.
  unsigned ways(std::size_t first, std::size_t second) {
    const std::uint8_t known = ways_[first * kinds_.size() + second];
    return known != kUnknown ? known : learn(first, second);
  }

 private:
  static constexpr std::uint8_t kUnknown = 255;

  // Parts of the whole cross: a Group for the top and left arms, then one for the other two.
  using Parts = std::uint64_t;

  unsigned learn(std::size_t first, std::size_t second);
  unsigned work_out(const Links& first, const Links& second) const;

  std::vector<Links> kinds_;
  std::vector<std::uint8_t> ways_;
  Centre centre_{};
  Parts white_parts_ = 0;    // not counting a centre that may be black
  Parts around_centre_ = 0;  // a white centre, and the parts that it touches
};

}  // namespace patterns::quadrants
