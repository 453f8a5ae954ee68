#include "grids/join/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cpsolve {
namespace {

// Longer lists are sampled down to about this many combinations or words.
constexpr size_t kSample = 3000;
// Combinations of this few letters are so unequal in their chances that all must be counted.
constexpr size_t kLongestUnsampled = 3;

}  // namespace

Estimator::Estimator(std::vector<Table> tables, size_t variables)
    : tables_(narrowed(std::move(tables), variables)), variables_(variables) {
  for (const Table& table : tables_) {
    if (!shares_.contains(table.rows.get())) shares_[table.rows.get()] = letter_shares(*table.rows);
  }
}

Estimator::Draws Estimator::draws_after(const Positions& leads) const {
  Draws draws(variables_);
  for (uint32_t lead : leads) {
    const Table& table = tables_[lead];
    for (size_t position = 0; position < table.variables.size(); ++position) {
      auto& draw = draws[table.variables[position]];
      if (!draw) draw = &shares_.at(table.rows.get())[position];
    }
  }
  return draws;
}

const Estimator::Projection& Estimator::project(const Tuples& words, const Positions& positions) {
  const auto [entry, is_new] = projections_.try_emplace({&words, positions});
  Projection& projection = entry->second;
  if (!is_new) return projection;
  const bool is_short = positions.size() <= kLongestUnsampled;
  // Sampling by a hash of the letters takes each combination with the same chance.
  const uint64_t one_in = is_short ? 1 : std::bit_ceil(words.count / kSample + 1);
  projection.scale = static_cast<double>(one_in);
  std::vector<uint64_t> seen(words_for(size_t{1} << 18));
  for (size_t row = 0; row < words.count; ++row) {
    uint64_t key = 0;
    for (uint32_t position : positions) key = std::rotl(key, 6) ^ words[row][position];
    if (!is_short) {
      key *= 0x9E3779B97F4A7C15u;
      if (key >> 26 & (one_in - 1)) continue;
      key >>= 64 - 18;
    }
    if (std::exchange(seen[key / 64], seen[key / 64] | bit_of(key)) & bit_of(key)) continue;
    for (uint32_t position : positions)
      projection.letters.push_back(static_cast<uint8_t>(words[row][position]));
  }
  return projection;
}

template <class Visit>
void Estimator::for_each_combination(const Table& table, const Draws& draws, Visit&& visit) {
  Positions positions;
  std::vector<const double*> shares;
  for (uint32_t position = 0; position < table.variables.size(); ++position) {
    if (const LetterShares* draw = draws[table.variables[position]]) {
      positions.push_back(position);
      shares.push_back(draw->data());
    }
  }
  const Projection& projection = project(*table.rows, positions);
  for (size_t start = 0; start < projection.letters.size(); start += positions.size()) {
    const uint8_t* letters = &projection.letters[start];
    double chance = projection.scale;
    for (size_t i = 0; i < shares.size(); ++i) chance *= shares[i][letters[i]];
    visit(positions, letters, chance);
  }
}

double Estimator::chance_of_passing(const Table& table, const Draws& draws) {
  Draws own;
  for (uint32_t variable : table.variables) own.push_back(draws[variable]);
  if (std::ranges::count(own, nullptr) == std::ssize(own)) return 1;
  const auto [entry, is_new] = known_.try_emplace({table.rows.get(), own, false});
  if (is_new) {
    double total = 0;
    for_each_combination(table, draws,
                         [&](const Positions&, const uint8_t*, double chance) { total += chance; });
    entry->second = total;
  }
  return entry->second;
}

double Estimator::words_agreeing(const Table& table, const Draws& draws) {
  const Tuples& words = *table.rows;
  Draws own;
  for (uint32_t variable : table.variables) own.push_back(draws[variable]);
  if (std::ranges::count(own, nullptr) == std::ssize(own)) return static_cast<double>(words.count);
  const auto [entry, is_new] = known_.try_emplace({&words, own, true});
  const size_t one_in = words.count / kSample + 1;
  for (size_t row = 0; is_new && row < words.count; row += one_in) {
    auto chance = static_cast<double>(one_in);
    for (size_t position = 0; position < words.arity; ++position) {
      if (own[position]) chance *= (*own[position])[words[row][position]];
    }
    entry->second += chance;
  }
  return entry->second;
}

Estimator::Size Estimator::size_after(const Positions& leads) {
  Size size{1, 0};
  Positions earlier;
  for (uint32_t lead : leads) {
    const Draws draws = draws_after(earlier);
    const double agreeing = words_agreeing(tables_[lead], draws);
    size.candidates *= agreeing;
    if (lead == leads.back())
      size.range = agreeing / std::max(chance_of_passing(tables_[lead], draws), 1e-300);
    earlier.push_back(lead);
  }
  const Draws draws = draws_after(leads);
  for (uint32_t table = 0; table < tables_.size(); ++table) {
    if (std::ranges::find(leads, table) == leads.end())
      size.candidates *= chance_of_passing(tables_[table], draws);
  }
  return size;
}

// The work under corner f, with a in the first word and b in its image, is about in_first[f][a]
// times in_image[f][b]. So a belongs in the first word when its ratio of the two is the smaller.
std::vector<LetterShares> Estimator::costs_in_first_word(const JoinPlan& plan) {
  std::vector<LetterShares> in_first(kMaxLetters), in_image(kMaxLetters);
  const auto corner_position = corner_of(plan);
  const auto pair = plan.leads.size() > 1 ? mirrored_pair(plan, 1) : std::nullopt;
  if (!corner_position || !pair) return in_first;
  const Table& first = tables_[plan.leads[0]];
  const uint32_t corner = first.variables[*corner_position], own = first.variables[pair->first];
  const auto early =
      static_cast<std::ptrdiff_t>(std::clamp<size_t>(plan.busiest_step, 2, plan.leads.size()));
  const Draws draws = draws_after({plan.leads.begin(), plan.leads.begin() + early});

  LetterShares passing;
  passing.fill(1);
  for (const Table& table : tables_) {
    const auto has = [&](uint32_t variable) {
      return position_of(table, variable) < table.variables.size();
    };
    const auto letter_of = [&](uint32_t variable, const Positions& positions,
                               const uint8_t* letters) {
      return letters[std::ranges::find(positions, position_of(table, variable)) -
                     positions.begin()];
    };
    if (&table != &first && has(own)) {
      LetterShares chances{};
      for_each_combination(table, draws,
                           [&](const Positions& at, const uint8_t* letters, double chance) {
                             chances[letter_of(own, at, letters)] += chance;
                           });
      for (size_t x = 0; x < kMaxLetters; ++x)
        passing[x] *= chances[x] / ((*draws[own])[x] + 1e-12);
    } else if (has(corner) && has(plan.mirror[own])) {
      for_each_combination(
          table, draws, [&](const Positions& at, const uint8_t* letters, double chance) {
            in_image[letter_of(corner, at, letters)][letter_of(plan.mirror[own], at, letters)] +=
                chance;
          });
    }
  }
  for (size_t row = 0; row < first.rows->count; ++row) {
    const auto word = (*first.rows)[row];
    in_first[word[*corner_position]][word[pair->first]] += passing[word[pair->first]];
  }
  for (size_t f = 0; f < kMaxLetters; ++f) {
    for (size_t x = 0; x < kMaxLetters; ++x) in_first[f][x] /= in_image[f][x] + 1e-15;
  }
  return in_first;
}

std::vector<double> Estimator::weigh_first_words(const Table& first, uint32_t lead) {
  // Work grows with the variety of what can follow, more slowly than with its count.
  std::vector<LetterShares> variety(first.variables.size());
  for (size_t position = 0; position < variety.size(); ++position) {
    variety[position].fill(1);
    for (const Table& table : tables_) {
      const uint32_t crossing = position_of(table, first.variables[position]);
      if (&table == &tables_[lead] || crossing == table.variables.size()) continue;
      const LetterShares& shares = shares_.at(table.rows.get())[crossing];
      const double most = std::max(std::ranges::max(shares), 1e-300);
      for (size_t x = 0; x < kMaxLetters; ++x) variety[position][x] *= std::sqrt(shares[x] / most);
    }
  }
  std::vector<double> weights(first.rows->count, 1);
  for (size_t row = 0; row < weights.size(); ++row) {
    for (size_t position = 0; position < variety.size(); ++position) {
      weights[row] *= variety[position][(*first.rows)[row][position]];
    }
  }
  return weights;
}

}  // namespace cpsolve
