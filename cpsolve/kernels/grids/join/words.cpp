#include "grids/join/words.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace cpsolve {
namespace {

// A table is narrowed if no more than this share of its words is expected to be left.
constexpr double kWorthNarrowing = 0.8;

}  // namespace

std::vector<LetterShares> letter_shares(const Tuples& words) {
  std::vector<std::array<uint32_t, kMaxLetters>> counts(words.arity);
  for (size_t row = 0; row < words.count; ++row) {
    for (size_t position = 0; position < words.arity; ++position)
      ++counts[position][words[row][position]];
  }
  std::vector<LetterShares> shares(words.arity);
  const auto total = static_cast<double>(std::max<size_t>(words.count, 1));
  for (size_t position = 0; position < words.arity; ++position) {
    std::ranges::transform(counts[position], shares[position].begin(),
                           [&](uint32_t n) { return n / total; });
  }
  return shares;
}

RowNumbers sort_by_positions(const Tuples& words, const Positions& positions) {
  RowNumbers order(words.count), next(words.count);
  std::iota(order.begin(), order.end(), 0);
  std::vector<uint8_t> letters(words.count);
  for (auto position = positions.rbegin(); position != positions.rend(); ++position) {
    std::array<uint32_t, kMaxLetters + 1> starts{};
    for (size_t row = 0; row < words.count; ++row) {
      ++starts[(letters[row] = static_cast<uint8_t>(words[row][*position])) + 1u];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (uint32_t row : order) next[starts[letters[row]]++] = row;
    order.swap(next);
  }
  return order;
}

uint32_t position_of(const Table& table, uint32_t variable) {
  return static_cast<uint32_t>(std::ranges::find(table.variables, variable) -
                               table.variables.begin());
}

std::vector<Table> narrowed(std::vector<Table> tables, size_t variables) {
  std::vector<LetterSet> domains(variables, ~LetterSet{0});
  std::map<SharedTuples, std::vector<LetterShares>> shares;
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const Table& table : tables) {
      if (!shares.contains(table.rows)) shares[table.rows] = letter_shares(*table.rows);
      for (size_t position = 0; position < table.variables.size(); ++position) {
        const LetterShares& here = shares[table.rows][position];
        for (Value letter = 0; letter < kMaxLetters; ++letter) {
          if (here[letter] == 0) domains[table.variables[position]] &= ~bit_of(letter);
        }
      }
    }
    for (Table& table : tables) {
      double left = 1;
      for (size_t position = 0; position < table.variables.size(); ++position) {
        const LetterShares& here = shares[table.rows][position];
        double allowed = 0;
        for_each_bit(domains[table.variables[position]], [&](Value x) { allowed += here[x]; });
        left *= allowed;
      }
      if (left > kWorthNarrowing) continue;
      const SharedTuples before = table.rows;
      table.rows = filtered(before, [&](std::span<const Value> word) {
        for (size_t position = 0; position < word.size(); ++position) {
          if (!(domains[table.variables[position]] & bit_of(word[position]))) return false;
        }
        return true;
      });
      has_changed |= table.rows != before;
    }
  }
  return tables;
}

}  // namespace cpsolve
