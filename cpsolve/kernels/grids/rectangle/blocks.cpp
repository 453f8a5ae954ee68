#include "grids/rectangle/blocks.hpp"

#include <algorithm>
#include <numeric>

#include "grids/trie.hpp"

namespace cpsolve {

std::vector<std::vector<uint32_t>> deal_into_blocks(const Tuples& words,
                                                    const std::vector<LetterShares>& asked) {
  std::vector<double> pass_rate(words.arity);
  for (size_t column = 0; column < words.arity; ++column) {
    const LetterShares shares = letter_shares(words, column);
    pass_rate[column] =
        std::inner_product(shares.begin(), shares.end(), asked[column].begin(), 0.0);
  }
  std::vector<uint32_t> columns(words.arity);
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::stable_sort(columns, {}, [&](uint32_t column) { return pass_rate[column]; });
  std::vector<std::vector<uint32_t>> blocks;
  for (uint32_t word : sort_by_positions(words, columns)) {
    if (blocks.empty() || blocks.back().size() == kBlockWords) blocks.emplace_back();
    blocks.back().push_back(word);
  }
  return blocks;
}

}  // namespace cpsolve
