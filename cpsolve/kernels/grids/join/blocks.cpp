#include "grids/join/blocks.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace cpsolve {
namespace {

// A busy table's splits each try this many of the most selective columns, for this many levels.
// More gains little, and multiplies the time.
constexpr size_t kColumnsTried = 3;
constexpr size_t kLevelsTried = 3;
// A group may join one of this many blocks that have room.
constexpr size_t kHostsTried = 24;
// Even a block that is never opened takes room in every summary, which costs as this chance would.
constexpr float kCostOfABlock = 0.015f;
// With this many words, the first split gives each letter blocks of its own. Their empty places
// cost less than is saved by never scanning that column.
constexpr size_t kWordsToKeepLettersApart = 48 * kBlockWords;
// Further columns seldom decide whether a block is opened.
constexpr size_t kMostColumns = 10;

struct Group {
  RowNumbers rows;
  std::array<LetterSet, kMostColumns> letters{};  // those that its words have, per column
  std::array<float, kMostColumns> missed;         // the chance that a look-up allows none of them
  float opened = 1;
};

class Dealer {
 public:
  Dealer(const Tuples& words, std::vector<Restriction> columns, Reporter& reporter)
      : words_(words), columns_(std::move(columns)), reporter_(reporter) {}

  // Splits rows by their letter in one column, and any part that is still too large by another.
  std::vector<Group> deal(std::span<const uint32_t> rows, uint32_t unused,
                          size_t levels_to_try) const {
    reporter_.tick();
    if (rows.size() <= kBlockWords || !unused) return cut(rows);
    std::vector<Group> best;
    double fewest_opened = std::numeric_limits<double>::infinity();
    uint32_t choices = unused;
    for (size_t tries = levels_to_try ? kColumnsTried : 1; tries && choices;
         --tries, choices &= choices - 1) {
      const int column = std::countr_zero(choices);
      const auto letter_of = [&](uint32_t row) { return words_[row][columns_[column].position]; };
      std::array<uint32_t, kMaxLetters + 1> ends{};
      for (uint32_t row : rows) ++ends[letter_of(row) + 1];
      std::partial_sum(ends.begin(), ends.end(), ends.begin());
      RowNumbers sorted(rows.size());
      for (uint32_t row : rows) sorted[ends[letter_of(row)]++] = row;
      std::vector<Group> parts;
      for (size_t letter = 0, begin = 0; begin < rows.size(); begin = ends[letter++]) {
        if (begin == ends[letter]) continue;
        const std::span part(sorted.data() + begin, ends[letter] - begin);
        auto groups = deal(part, unused & ~(1u << column), levels_to_try ? levels_to_try - 1 : 0);
        std::ranges::move(groups, std::back_inserter(parts));
      }
      const bool keeps_apart =
          rows.size() == words_.count && rows.size() >= kWordsToKeepLettersApart;
      std::vector<Group> blocks = keeps_apart ? std::move(parts) : pack(std::move(parts));
      double opened = 0;
      for (const Group& block : blocks) opened += block.opened;
      if (opened < fewest_opened) {
        fewest_opened = opened;
        best = std::move(blocks);
      }
    }
    return best;
  }

 private:
  std::vector<Group> cut(std::span<const uint32_t> rows) const {
    std::vector<Group> groups;
    for (size_t begin = 0; begin < rows.size(); begin += kBlockWords) {
      const auto some = rows.subspan(begin, std::min(kBlockWords, rows.size() - begin));
      Group more{{some.begin(), some.end()}, {}, {}};
      for (uint32_t row : some) {
        for (size_t column = 0; column < columns_.size(); ++column) {
          more.letters[column] |= bit_of(words_[row][columns_[column].position]);
        }
      }
      groups.emplace_back().missed.fill(1);
      absorb(groups.back(), more);
    }
    return groups;
  }

  float missed_with(const Group& block, const Group& more, size_t column) const {
    float missed = block.missed[column];
    for_each_bit(more.letters[column] & ~block.letters[column], [&](Value letter) {
      missed *= static_cast<float>(1 - columns_[column].allowed[letter]);
    });
    return missed;
  }

  float opened_with(const Group& block, const Group& more) const {
    float opened = 1;
    for (size_t column = 0; column < columns_.size(); ++column)
      opened *= 1 - missed_with(block, more, column);
    return opened;
  }

  void absorb(Group& block, const Group& more) const {
    block.rows.insert(block.rows.end(), more.rows.begin(), more.rows.end());
    block.opened = 1;
    for (size_t column = 0; column < columns_.size(); ++column) {
      block.missed[column] = missed_with(block, more, column);
      block.letters[column] |= more.letters[column];
      block.opened *= 1 - block.missed[column];
    }
  }

  // Largest first, each part joins the block with room that it makes least likely to be opened.
  std::vector<Group> pack(std::vector<Group> parts) const {
    std::vector<Group*> by_size;
    for (Group& part : parts) by_size.push_back(&part);
    std::ranges::stable_sort(by_size, std::greater{},
                             [](const Group* g) { return g->rows.size(); });
    std::vector<Group> blocks;
    for (Group* part : by_size) {
      Group* host = nullptr;
      float least_rise = part->opened + kCostOfABlock;
      size_t tries = kHostsTried;
      const size_t first = blocks.size() - std::min(blocks.size(), 16 * kHostsTried);
      for (size_t place = blocks.size(); place-- > first && tries;) {
        Group& block = blocks[place];
        if (block.rows.size() + part->rows.size() > kBlockWords) continue;
        --tries;
        if (const float rise = opened_with(block, *part) - block.opened; rise < least_rise) {
          least_rise = rise;
          host = &block;
        }
      }
      if (host) {
        absorb(*host, *part);
      } else {
        blocks.push_back(std::move(*part));
      }
    }
    return blocks;
  }

  const Tuples& words_;
  std::vector<Restriction> columns_;
  Reporter& reporter_;
};

}  // namespace

std::vector<RowNumbers> deal_into_blocks(const Tuples& words, std::span<const uint32_t> rows,
                                         const std::vector<Restriction>& restrictions, bool is_busy,
                                         Reporter& reporter) {
  std::vector<std::pair<double, size_t>> passes;
  for (const Restriction& restriction : restrictions) {
    double passing = 0;
    for (uint32_t row : rows) passing += restriction.allowed[words[row][restriction.position]];
    passes.emplace_back(passing, passes.size());
  }
  std::ranges::sort(passes);
  passes.resize(std::min(passes.size(), kMostColumns));
  std::vector<Restriction> columns;
  for (const auto& [passing, place] : passes) columns.push_back(restrictions[place]);
  const auto all_columns = static_cast<uint32_t>(lowest_bits(columns.size()));
  std::vector<RowNumbers> blocks;
  for (Group& block :
       Dealer(words, columns, reporter).deal(rows, all_columns, is_busy ? kLevelsTried : 0)) {
    blocks.push_back(std::move(block.rows));
  }
  return blocks;
}

}  // namespace cpsolve
