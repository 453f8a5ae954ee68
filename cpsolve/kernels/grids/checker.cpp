#include "grids/checker.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace cpsolve {
namespace {

// Negative, zero or positive, as the first tuple is before, equal to or after the second.
int compare(const Variables& first, const Variables& second, const Value* values) {
  for (size_t i = 0; i < first.size(); ++i) {
    if (values[first[i]] != values[second[i]]) return values[first[i]] < values[second[i]] ? -1 : 1;
  }
  return 0;
}

// Members are compared only when a small hash of one has been seen already.
bool holds(const Distinct& distinct, const Value* values) {
  uint64_t seen[16] = {};
  for (auto member = distinct.members.begin(); member != distinct.members.end(); ++member) {
    uint32_t hash = 0;
    for (uint32_t variable : *member) hash = hash * 33 + values[variable];
    hash = hash * 0x9E3779B1u >> 22;
    const uint64_t bit = uint64_t{1} << hash % 64;
    if (seen[hash / 64] & bit) {
      for (auto earlier = distinct.members.begin(); earlier != member; ++earlier) {
        if (compare(*earlier, *member, values) == 0) return false;
      }
    }
    seen[hash / 64] |= bit;
  }
  return true;
}

bool holds(const Sum& sum, const Value* values) {
  int64_t total = 0;
  for (size_t i = 0; i < sum.variables.size(); ++i) {
    total += sum.weights[i][values[sum.variables[i]]];
  }
  return sum.low <= total && total <= sum.high;
}

bool holds(const Table& table, const std::vector<uint32_t>& sorted_rows, const Value* values) {
  size_t begin = 0, end = sorted_rows.size();
  while (begin < end) {
    const size_t middle = (begin + end) / 2;
    const auto row = (*table.rows)[sorted_rows[middle]];
    size_t i = 0;
    while (i < row.size() && row[i] == values[table.variables[i]]) ++i;
    if (i == row.size()) return true;
    if (row[i] < values[table.variables[i]]) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return false;
}

}  // namespace

Checker::Checker(Formula formula) : formula_(std::move(formula)) {
  for (const Table& table : formula_.tables) {
    auto& sorted = sorted_rows_.emplace_back(table.rows->count);
    std::iota(sorted.begin(), sorted.end(), 0);
    std::sort(sorted.begin(), sorted.end(), [&rows = *table.rows](uint32_t a, uint32_t b) {
      return std::ranges::lexicographical_compare(rows[a], rows[b]);
    });
  }
}

bool Checker::accepts(const Value* values) const {
  for (const Order& order : formula_.orders) {
    if (compare(order.smaller, order.larger, values) > 0) return false;
  }
  for (const Sum& sum : formula_.sums) {
    if (!holds(sum, values)) return false;
  }
  for (size_t i = 0; i < formula_.tables.size(); ++i) {
    if (!holds(formula_.tables[i], sorted_rows_[i], values)) return false;
  }
  for (const Distinct& distinct : formula_.distincts) {
    if (!holds(distinct, values)) return false;
  }
  return true;
}

}  // namespace cpsolve
