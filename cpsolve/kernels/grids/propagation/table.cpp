#include "grids/propagation/table.hpp"

#include <cstring>
#include <numeric>

namespace cpsolve {
namespace {

constexpr size_t kMaxSupportBytes = size_t{64} << 20;
constexpr size_t kMostValuesWithSupports = 512;
constexpr size_t kMostVectors = 4;

// Rows are listed once no more than this many are left.
constexpr size_t kFewRows = 1500;

// A row counts half as much as the first once this many words of 64 rows are ahead of it.
constexpr double kHalfWeightWords = 8;

size_t vectors_for(size_t arity) { return (arity + Supports::kVector - 1) / Supports::kVector; }

}  // namespace

Supports::Supports(const Tuples& rows, const std::vector<uint32_t>& sizes)
    : words_(words_for(rows.count)), starts_{0} {
  const size_t largest = std::ranges::max(sizes), padded = vectors_for(rows.arity) * kVector;
  if (largest <= 32 && padded <= kMostVectors * kVector) {
    one_hot.resize(rows.count * padded);
    for (size_t row = 0; row < rows.count; ++row) {
      std::ranges::transform(rows[row], &one_hot[row * padded], [](Value x) { return 1u << x; });
    }
  }
  for (uint32_t size : sizes) starts_.push_back(starts_.back() + size);
  if (largest > kMostValuesWithSupports ||
      starts_.back() * words_ * sizeof(uint64_t) > kMaxSupportBytes)
    return;
  bits_.resize(starts_.back() * words_);
  for (size_t row = 0; row < rows.count; ++row) {
    for (size_t position = 0; position < rows.arity; ++position) {
      bits_[(starts_[position] + rows[row][position]) * words_ + row / 64] |= bit_of(row);
    }
  }
}

TablePropagator::TablePropagator(const Table& table, const Supports& supports, const State& state)
    : Propagator(table.variables, true),
      rows_(*table.rows),
      supports_(supports),
      live_(full_bitset(rows_.count)),
      live_words_(live_.size()),
      live_count_(live_.size()),
      mask_(live_.size()) {
  rows_left = rows_.count;
  std::iota(live_words_.begin(), live_words_.end(), 0);
  for (uint32_t variable : watched) {
    const size_t size = state.size(variable);
    seen_.push_back({full_bitset(size), size, std::vector<uint32_t>(size), full_bitset(size)});
  }
}

bool TablePropagator::propagate(State& state) {
  const size_t before = has_run_ ? rows_left : 0;
  if (!has_run_) state.set(has_run_, 1);
  const size_t few = supports_.one_hot.empty() ? kFewRows / 16 : kFewRows;
  for (size_t position = 0; !is_listed_ && position <= watched.size(); ++position) {
    if (!supports_.exist() || rows_left <= few) {
      start_list(state);
    } else if (position < watched.size() && seen_[position].size != state.size(watched[position])) {
      drop_rows(state, position);
    }
  }
  if (is_listed_) return reduce_list(state);
  for (size_t position = 0; rows_left != before && position < watched.size(); ++position) {
    const uint32_t variable = watched[position];
    if (state.is_fixed(variable)) continue;
    state.work += 4 * state.size(variable);
    state.narrow(variable, [&](Value value) { return has_support(position, value); });
    state.work += live_count_ * (seen_[position].size - state.size(variable));
    remember(state, position);
  }
  return true;
}

// Drops the rows whose value at a position has gone, working from the fewer of the values that
// went and those that stay.
void TablePropagator::drop_rows(State& state, size_t position) {
  const auto domain = state.domain(watched[position]);
  const Seen& seen = seen_[position];
  const bool by_kept = 2 * state.size(watched[position]) <= seen.size;
  size_t count = live_count_, left = 0;
  std::fill_n(mask_.begin(), count, 0);
  for (Value word = 0; word < domain.size(); ++word) {
    for_each_bit(by_kept ? domain[word] : seen.domain[word] & ~domain[word], [&](Value bit) {
      const uint64_t* rows = supports_.of(position, word * 64 + bit);
      for (size_t place = 0; place < count; ++place) mask_[place] |= rows[live_words_[place]];
      state.work += count;
    });
  }
  state.work += 8 * count;
  // Downwards, since an emptied word swaps with the last.
  for (size_t place = count; place-- > 0;) {
    uint64_t& word = live_[live_words_[place]];
    const uint64_t rows = word & (by_kept ? mask_[place] : ~mask_[place]);
    left += count_bits(rows);
    if (rows == word) continue;
    state.set(word, rows);
    if (!rows) std::swap(live_words_[place], live_words_[--count]);
  }
  if (count != live_count_) state.set(live_count_, count);
  if (left != rows_left) state.set(rows_left, left);
  remember(state, position);
}

bool TablePropagator::has_support(size_t position, Value value) {
  const uint64_t* rows = supports_.of(position, value);
  uint32_t& word = seen_[position].last_support[value];
  if (rows[word] & live_[word]) return true;
  for (uint32_t candidate : std::span(live_words_).first(live_count_)) {
    if (rows[candidate] & live_[candidate]) {
      word = candidate;
      return true;
    }
  }
  return false;
}

void TablePropagator::remember(State& state, size_t position) {
  Seen& seen = seen_[position];
  if (seen.size == state.size(watched[position])) return;
  state.set(seen.size, state.size(watched[position]));
  const auto domain = state.domain(watched[position]);
  for (size_t word = 0; word < domain.size(); ++word) {
    if (seen.domain[word] != domain[word]) state.set(seen.domain[word], domain[word]);
  }
}

void TablePropagator::start_list(State& state) {
  state.set(is_listed_, 1);
  list_.resize(std::max<size_t>(list_.size(), rows_left));
  uint32_t* listed = list_.data();
  for (uint32_t word : std::span(live_words_).first(live_count_)) {
    for_each_bit(live_[word], [&](uint32_t bit) { *listed++ = word * 64 + bit; });
  }
  state.work += 4 * rows_left;
}

bool TablePropagator::reduce_list(State& state) {
  state.work += 60 + 4 * rows_left;
  switch (supports_.one_hot.empty() ? 0 : vectors_for(rows_.arity)) {
    case 1:
      return reduce_one_hot<1>(state);
    case 2:
      return reduce_one_hot<2>(state);
    case 3:
      return reduce_one_hot<3>(state);
    case kMostVectors:
      return reduce_one_hot<kMostVectors>(state);
  }
  state.work += 4 * rows_left * watched.size();
  for (Seen& seen : seen_) std::ranges::fill(seen.found, 0);
  size_t kept = 0;
  for (size_t place = 0; place < rows_left; ++place) {
    const auto row = rows_[list_[place]];
    if (!std::ranges::equal(watched, row, [&](uint32_t v, Value x) { return state.has(v, x); }))
      continue;
    std::swap(list_[kept++], list_[place]);
    for (size_t i = 0; i < row.size(); ++i) seen_[i].found[row[i] / 64] |= bit_of(row[i]);
  }
  if (kept != rows_left) state.set(rows_left, kept);
  for (size_t i = 0; kept && i < watched.size(); ++i)
    state.keep_only(watched[i], seen_[i].found.data());
  return kept;
}

// Tests and gathers all of a row's values at once, with no branch. Compilers use vectors for it.
template <size_t Vectors>
bool TablePropagator::reduce_one_hot(State& state) {
  constexpr size_t kLanes = Vectors * Supports::kVector;
  uint32_t gone[kLanes] = {}, found[kLanes] = {};
  for (size_t i = 0; i < watched.size(); ++i)
    gone[i] = ~static_cast<uint32_t>(state.domain(watched[i])[0]);
  const uint32_t* one_hot = supports_.one_hot.data();
  uint32_t* list = list_.data();
  size_t kept = 0;
  uint64_t gone_pairs[kLanes / 2];
  std::memcpy(gone_pairs, gone, sizeof gone);
  for (size_t place = 0, count = rows_left; place < count; ++place) {
    const uint32_t row = list[place];
    uint64_t pairs[kLanes / 2], clashes = 0;
    std::memcpy(pairs, one_hot + row * kLanes, sizeof pairs);
    for (size_t i = 0; i < kLanes / 2; ++i) clashes |= pairs[i] & gone_pairs[i];
    list[place] = list[kept];
    list[kept] = row;
    kept += !clashes;
  }
  if (!kept) return false;
  if (kept != rows_left) state.set(rows_left, kept);
  for (size_t place = 0; place < kept; ++place) {
    for (size_t i = 0; i < kLanes; ++i) found[i] |= one_hot[list[place] * kLanes + i];
  }
  for (size_t i = 0; i < watched.size(); ++i) {
    const uint64_t values = found[i];
    if (found[i] != ~gone[i]) state.keep_only(watched[i], &values);
  }
  return true;
}

void TablePropagator::weigh_values(size_t position, bool by_rank, std::span<double> scores,
                                   State& state) const {
  const auto weight_in = [&](size_t word) {
    return by_rank ? 1 / (1 + static_cast<double>(word) / kHalfWeightWords) : 1;
  };
  state.work += 3 * rows_left;
  if (is_listed_) {
    for (uint32_t row : std::span(list_).first(rows_left))
      scores[rows_[row][position]] += weight_in(row / 64);
    return;
  }
  for (size_t word : std::span(live_words_).first(live_count_)) {
    const double weight = weight_in(word);
    for_each_bit(live_[word],
                 [&](uint32_t bit) { scores[rows_[word * 64 + bit][position]] += weight; });
  }
}

}  // namespace cpsolve
