#include "grids/rectangle/estimate.hpp"

#include <algorithm>
#include <utility>

#include "grids/trie.hpp"

namespace cpsolve {
namespace {

// The distinct combinations of letters that words have at some positions.
Tuples project(const Tuples& words, const std::vector<uint32_t>& positions) {
  Tuples projection{positions.size(), 0, {}};
  std::vector<Value> letters(positions.size());
  for (uint32_t word : sort_by_positions(words, positions)) {
    for (size_t i = 0; i < positions.size(); ++i) letters[i] = words[word][positions[i]];
    if (projection.count && std::ranges::equal(letters, projection[projection.count - 1])) continue;
    projection.values.insert(projection.values.end(), letters.begin(), letters.end());
    ++projection.count;
  }
  return projection;
}

}  // namespace

LetterShares letter_shares(const Tuples& words, size_t position) {
  LetterShares shares{};
  const double share = 1.0 / static_cast<double>(std::max<size_t>(words.count, 1));
  for (size_t word = 0; word < words.count; ++word) shares[words[word][position]] += share;
  return shares;
}

Estimator::Estimator(std::vector<SharedTuples> rows, std::vector<SharedTuples> columns)
    : rows_(std::move(rows)), columns_(std::move(columns)), shares_(rows_.size()) {
  for (size_t row = 0; row < rows_.size(); ++row) {
    for (size_t column = 0; column < columns_.size(); ++column) {
      shares_[row].push_back(letter_shares(*rows_[row], column));
    }
  }
}

double Estimator::partial_fills(const std::vector<uint32_t>& rows) const {
  double fills = 1;
  for (uint32_t row : rows) fills *= static_cast<double>(rows_[row]->count);
  Tuples allowed;
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (column == 0 || columns_[column] != columns_[column - 1]) {
      allowed = project(*columns_[column], rows);
    }
    double chance = 0;
    for (size_t i = 0; i < allowed.count; ++i) {
      double product = 1;
      for (size_t k = 0; k < rows.size(); ++k) product *= shares_[rows[k]][column][allowed[i][k]];
      chance += product;
    }
    fills *= chance;
  }
  return fills;
}

// The work under corner f, with a beside it and b below it, is about as_row[f][a] times
// as_column[f][b]. So a belongs in the row when its ratio of the two is the smaller.
std::vector<LetterShares> Estimator::row_costs(const std::vector<uint32_t>& order) const {
  const uint32_t first = order[0], second = order[1], third = order[order.size() > 2 ? 2 : 1];
  const std::vector<uint32_t> leading{first, second, third};

  LetterShares second_column_chance{};
  const Tuples second_columns = project(*columns_[second], leading);
  for (size_t i = 0; i < second_columns.count; ++i) {
    const auto letters = second_columns[i];
    second_column_chance[letters[0]] +=
        shares_[second][second][letters[1]] * shares_[third][second][letters[2]];
  }
  std::vector<LetterShares> as_row(kMaxLetters), as_column(kMaxLetters);
  for (size_t i = 0; i < rows_[first]->count; ++i) {
    const auto word = (*rows_[first])[i];
    as_row[word[first]][word[second]] += second_column_chance[word[second]];
  }
  const Tuples first_columns = project(*columns_[first], leading);
  for (size_t i = 0; i < first_columns.count; ++i) {
    const auto letters = first_columns[i];
    as_column[letters[0]][letters[1]] +=
        shares_[second][first][letters[1]] * shares_[third][first][letters[2]];
  }
  for (size_t corner = 0; corner < kMaxLetters; ++corner) {
    for (size_t letter = 0; letter < kMaxLetters; ++letter) {
      as_row[corner][letter] /= as_column[corner][letter] + 1e-12;
    }
  }
  return as_row;
}

}  // namespace cpsolve
