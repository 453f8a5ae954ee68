#include "grids/rectangle/blocks.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>
#include <utility>

#include "grids/trie.hpp"

namespace cpsolve {
namespace {

using Words = std::vector<uint32_t>;

// Each split tries this many of the most selective columns. More gains little, and takes longer.
constexpr size_t kColumnsTried = 3;

struct Group {
  Words words;
  std::vector<LetterSet> letters;  // those that its words have, per column
};

class Dealer {
 public:
  Dealer(const Tuples& words, const std::vector<LetterShares>& asked)
      : words_(words), asked_(asked) {}

  // Splits words by their letter in one column, and any part that is still too large by another.
  std::vector<Group> deal(const Words& words, const std::vector<uint32_t>& columns,
                          size_t tries) const {
    if (words.size() <= kBlockWords) return {group_of(words)};
    std::vector<Group> best;
    double fewest_opened = std::numeric_limits<double>::infinity();
    for (size_t choice = 0; choice < std::min(tries, columns.size()); ++choice) {
      std::vector<Words> by_letter(kMaxLetters);
      for (uint32_t word : words) by_letter[words_[word][columns[choice]]].push_back(word);
      auto others = columns;
      std::erase(others, columns[choice]);
      std::vector<Group> parts;
      for (const Words& part : by_letter) {
        if (part.empty()) continue;
        std::ranges::move(deal(part, others, tries), std::back_inserter(parts));
      }
      std::vector<Group> blocks = pack(std::move(parts));
      double opened = 0;
      for (const Group& block : blocks) opened += chance_opened(block, block);
      if (opened < fewest_opened) {
        fewest_opened = opened;
        best = std::move(blocks);
      }
    }
    return best;
  }

 private:
  Group group_of(const Words& words) const {
    Group group{words, std::vector<LetterSet>(words_.arity)};
    for (uint32_t word : words) {
      for (size_t column = 0; column < words_.arity; ++column) {
        group.letters[column] |= LetterSet{1} << words_[word][column];
      }
    }
    return group;
  }

  // The chance that a look-up must open a block that holds both groups.
  double chance_opened(const Group& one, const Group& other) const {
    double chance = 1;
    for (size_t column = 0; column < words_.arity; ++column) {
      double none_asked = 1;
      for_each_bit(one.letters[column] | other.letters[column],
                   [&](Value letter) { none_asked *= 1 - asked_[column][letter]; });
      chance *= 1 - none_asked;
    }
    return chance;
  }

  // Largest first, each part joins the block with room that it makes least likely to be opened.
  std::vector<Group> pack(std::vector<Group> parts) const {
    std::ranges::stable_sort(parts, std::greater{}, [](const Group& g) { return g.words.size(); });
    std::vector<Group> blocks;
    for (Group& part : parts) {
      Group* host = nullptr;
      double least_rise = std::numeric_limits<double>::infinity();
      for (Group& block : blocks) {
        if (block.words.size() + part.words.size() > kBlockWords) continue;
        const double rise = chance_opened(block, part) - chance_opened(block, block);
        if (rise < least_rise) {
          least_rise = rise;
          host = &block;
        }
      }
      if (!host) {
        blocks.push_back(std::move(part));
        continue;
      }
      host->words.insert(host->words.end(), part.words.begin(), part.words.end());
      for (size_t column = 0; column < words_.arity; ++column) {
        host->letters[column] |= part.letters[column];
      }
    }
    return blocks;
  }

  const Tuples& words_;
  const std::vector<LetterShares>& asked_;
};

}  // namespace

std::vector<Words> deal_into_blocks(const Tuples& words, const std::vector<LetterShares>& asked,
                                    bool is_busy) {
  std::vector<double> pass_rate(words.arity);
  for (size_t column = 0; column < words.arity; ++column) {
    const LetterShares shares = letter_shares(words, column);
    pass_rate[column] = std::inner_product(shares.begin(), shares.end(), asked[column].begin(), 0.);
  }
  std::vector<uint32_t> columns(words.arity);
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::stable_sort(columns, {}, [&](uint32_t column) { return pass_rate[column]; });
  std::vector<Words> blocks;
  const Words sorted = sort_by_positions(words, columns);
  for (Group& block : Dealer(words, asked).deal(sorted, columns, is_busy ? kColumnsTried : 1)) {
    blocks.push_back(std::move(block.words));
  }
  return blocks;
}

}  // namespace cpsolve
