#include "grids/propagation/table.hpp"

#include <numeric>

namespace cpsolve {
namespace {

constexpr size_t kMaxSupportBytes = size_t{64} << 20;

// A row counts half as much as the first once this many words of 64 rows are ahead of it.
constexpr double kHalfWeightWords = 8;

}  // namespace

Supports::Supports(const Tuples& rows, const std::vector<uint32_t>& sizes)
    : words_(words_for(rows.count)), starts_{0} {
  for (uint32_t size : sizes) starts_.push_back(starts_.back() + size);
  if (starts_.back() * words_ * sizeof(uint64_t) > kMaxSupportBytes) return;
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
  std::iota(live_words_.begin(), live_words_.end(), 0);
  for (uint32_t variable : watched) {
    const size_t size = state.size(variable);
    seen_.push_back({full_bitset(size), size, std::vector<uint32_t>(size), full_bitset(size)});
  }
}

bool TablePropagator::propagate(State& state) {
  if (!supports_.exist()) return read_rows(state);
  bool dropped = !has_run_;
  if (!has_run_) state.set(has_run_, 1);
  for (size_t position = 0; position < watched.size(); ++position) {
    if (seen_[position].size == state.size(watched[position])) continue;
    dropped |= drop_rows(state, position);
    if (!live_count_) return false;
  }
  if (!dropped) return true;
  for (size_t position = 0; position < watched.size(); ++position) {
    const uint32_t variable = watched[position];
    if (state.is_fixed(variable)) continue;
    state.narrow(variable, [&](Value value) { return has_support(position, value); });
    remember(state, position);
  }
  return true;
}

// Drops the rows whose value at a position has gone, working from the fewer of the values that
// went and those that stay. Returns whether it dropped any.
bool TablePropagator::drop_rows(State& state, size_t position) {
  const auto domain = state.domain(watched[position]);
  const Seen& seen = seen_[position];
  const bool by_kept = 2 * state.size(watched[position]) <= seen.size;
  const size_t count = live_count_;
  std::fill_n(mask_.begin(), count, 0);
  for (Value word = 0; word < domain.size(); ++word) {
    for_each_bit(by_kept ? domain[word] : seen.domain[word] & ~domain[word], [&](Value bit) {
      const uint64_t* rows = supports_.of(position, word * 64 + bit);
      for (size_t place = 0; place < count; ++place) mask_[place] |= rows[live_words_[place]];
    });
  }
  const size_t mark = state.mark();
  for (size_t place = count; place-- > 0;) {
    replace_live(state, place,
                 live_[live_words_[place]] & (by_kept ? mask_[place] : ~mask_[place]));
  }
  const bool dropped = state.mark() != mark;
  remember(state, position);
  return dropped;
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

bool TablePropagator::read_rows(State& state) {
  for (Seen& seen : seen_) std::ranges::fill(seen.found, 0);
  for (size_t place = live_count_; place-- > 0;) {
    const size_t word = live_words_[place];
    uint64_t kept = 0;
    for_each_bit(live_[word], [&](uint32_t bit) {
      const auto row = rows_[word * 64 + bit];
      for (size_t i = 0; i < row.size(); ++i) {
        if (!state.has(watched[i], row[i])) return;
      }
      kept |= bit_of(bit);
      for (size_t i = 0; i < row.size(); ++i) seen_[i].found[row[i] / 64] |= bit_of(row[i]);
    });
    replace_live(state, place, kept);
  }
  if (!live_count_) return false;
  for (size_t i = 0; i < watched.size(); ++i) {
    state.narrow(watched[i],
                 [&](Value value) { return seen_[i].found[value / 64] & bit_of(value); });
  }
  return true;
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

// Callers go through the places downwards, since an emptied word swaps with the last.
void TablePropagator::replace_live(State& state, size_t place, uint64_t rows) {
  uint64_t& word = live_[live_words_[place]];
  if (word == rows) return;
  state.set(word, rows);
  if (rows) return;
  state.set(live_count_, live_count_ - 1);
  std::swap(live_words_[place], live_words_[live_count_]);
}

void TablePropagator::weigh_values(size_t position, std::vector<double>& scores) const {
  for (size_t word : std::span(live_words_).first(live_count_)) {
    const double weight = 1 / (1 + static_cast<double>(word) / kHalfWeightWords);
    for_each_bit(live_[word],
                 [&](uint32_t bit) { scores[rows_[word * 64 + bit][position]] += weight; });
  }
}

}  // namespace cpsolve
