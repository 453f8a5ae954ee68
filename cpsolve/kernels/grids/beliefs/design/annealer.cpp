#include "grids/beliefs/design/annealer.hpp"

#include <limits>
#include <numeric>

namespace cpsolve::beliefs::design {

Annealer::Annealer(const Brief& brief, WordIndex& index, Referee& referee, Meter& meter)
    : brief_(brief),
      geometry_(brief.geometry),
      index_(index),
      referee_(referee),
      meter_(meter),
      terms_(geometry_.cells()) {}

std::optional<Outline> Annealer::anneal(const Letters& given, const Letters& hint, size_t moves,
                                        Random& random) {
  if (std::exchange(heat_, index_.heat()) != index_.heat() || forecasts_.size() > kMostForecasts)
    forecasts_.clear();
  const Letter block = index_.vocabulary().block;
  given_ = given;
  by_run_.assign(geometry_.lines() * kLongestLine * kLongestLine, nullptr);
  fixed_ = {};
  uint64_t painted = lowest_bits(geometry_.lines());
  for (size_t cell = 0; cell < given.size(); ++cell) {
    if (given[cell] != kUnknown) referee_.paint(fixed_, cell, given[cell] == block, painted);
  }
  if (!referee_.follow_lines(fixed_, painted) || !referee_.accepts(fixed_)) return {};

  Candidate current{with_blocks_of(hint), std::vector<Crossing>(given.size())};
  evaluate(current);
  Candidate best = current, next = current;
  double temperature = hint.empty() ? kFirstTemperature : kWarmTemperature;
  const double cooling = std::pow(kLastTemperature / temperature, 1 / static_cast<double>(moves));
  for (size_t i = 0; i < moves; ++i, temperature *= cooling) {
    meter_.add(kWorkPerMove);
    next.pattern = current.pattern;
    if (!move(next.pattern, random) || next.pattern.black == current.pattern.black) continue;
    if (referee_.is_untidy(next.pattern)) continue;
    evaluate(next);
    if (next.value < current.value - temperature * random.exponential()) continue;
    if (!referee_.accepts(next.pattern)) continue;
    current = next;
    const auto worth = [](const Candidate& one) {
      return one.value - kKeptOutlinePenalty * one.excess;
    };
    if (worth(current) > worth(best)) best = current;
  }
  Outline outline{given, best.value - kKeptOutlinePenalty * best.excess};
  for (size_t cell = 0; cell < given.size(); ++cell) {
    if (given[cell] == kUnknown)
      outline.cells[cell] = geometry_.has(best.pattern.black, cell) ? block : kWhite;
  }
  return outline;
}

// The fixed cells, and as many of the hint's blocks as the rules then allow.
Pattern Annealer::with_blocks_of(const Letters& hint) {
  Pattern pattern = fixed_;
  for (size_t cell = 0; cell < hint.size(); ++cell) {
    if (hint[cell] != index_.vocabulary().block || geometry_.has(fixed_.white, cell)) continue;
    Pattern next = pattern;
    uint64_t changed = 0;
    referee_.paint(next, cell, true, changed);
    if (referee_.follow_lines(next, changed) && referee_.accepts(next)) pattern = next;
  }
  return pattern;
}

// Clears a small box, puts blocks in or beside it, and adds the blocks that follow from those.
bool Annealer::move(Pattern& pattern, Random& random) {
  const size_t top = random.below(geometry_.rows), left = random.below(geometry_.columns);
  const size_t height = 1 + random.below(kWidestMove), width = 1 + random.below(kWidestMove);
  uint64_t changed = 0;
  // An index wraps round below zero, and so is outside the grid there too.
  const auto at = [&](size_t down, size_t across, auto&& visit) {
    const size_t row = top + down - (height + 1) / 2, column = left + across - (width + 1) / 2;
    if (row < geometry_.rows && column < geometry_.columns) visit(geometry_.cell(row, column));
  };
  for (size_t down = 1; down <= height; ++down) {
    for (size_t across = 1; across <= width; ++across) {
      at(down, across, [&](size_t cell) {
        if (geometry_.has(pattern.black, cell) && !geometry_.has(fixed_.black, cell))
          referee_.erase(pattern, cell, changed);
      });
    }
  }
  for (size_t blocks = changed ? random.below(3) : 1; blocks > 0; --blocks) {
    const size_t down = random.below(height + 2), across = random.below(width + 2);
    at(down, across, [&](size_t cell) {
      if (!geometry_.has(fixed_.white, cell)) referee_.paint(pattern, cell, true, changed);
    });
  }
  pattern.white = fixed_.white;
  return referee_.follow_lines(pattern, changed);
}

// The Bethe estimate of the logarithm of the fills' weight, with more say for the hardest part.
void Annealer::evaluate(Candidate& candidate) {
  meter_.add(kWorkPerCell * geometry_.cells());
  const size_t stride = index_.alphabet().stride;
  ByCount<double> counts{};
  std::array<const float*, kLongestLine * kLongestLine> across;
  std::ranges::fill(terms_, 0.f);
  for (size_t line = 0; line < geometry_.lines(); ++line) {
    const Mask white = geometry_.whole(line) & ~candidate.pattern.black[line];
    const bool is_row = line < geometry_.rows;
    if (is_row) counts[kBlocks] += static_cast<double>(count_bits(candidate.pattern.black[line]));
    for_each_run(white, [&](size_t start, size_t length) {
      for (size_t count : {kWords, kShortWords}) counts[count] += is_counted(count, length);
      const Forecast& run = forecast(line, start, length);
      for (size_t k = 0; k < length; ++k) {
        const size_t cell = geometry_.cell(line, start + k);
        const float* message = &run.messages[k * stride];
        terms_[cell] += run.share;
        if (is_row) {
          across[cell] = message;
          continue;
        }
        Crossing& crossing = candidate.crossings[cell];
        if (crossing.across != across[cell] || crossing.down != message) {
          const float overlap = dot(across[cell], message, stride);
          crossing = {across[cell], message, std::log(std::max(overlap, kLeastOverlap))};
        }
        terms_[cell] += crossing.term;
      }
    });
  }
  candidate.excess = excess(brief_.quotas, counts);
  candidate.value = std::accumulate(terms_.begin(), terms_.end(), 0.f) +
                    kHardestWindowWeight * hardest_window() -
                    costs(brief_.quotas, counts, {heat_, kOutlinePenalty * (1 + heat_)}) -
                    heat_ * kOutlineBlockCost * brief_.quotas[kBlocks].flaws(counts[kBlocks]);
}

double Annealer::hardest_window() const {
  const size_t height = std::min(kWindow, geometry_.rows), columns = geometry_.columns;
  const size_t width = std::min(kWindow, columns);
  std::array<float, kLongestLine> sums{};  // of the last `height` rows
  float least = std::numeric_limits<float>::max();
  for (size_t row = 0; row < geometry_.rows; ++row) {
    float sum = 0;
    for (size_t column = 0; column < columns; ++column) {
      sums[column] += terms_[row * columns + column];
      if (row >= height) sums[column] -= terms_[(row - height) * columns + column];
      sum += sums[column] - (column >= width ? sums[column - width] : 0);
      if (row + 1 >= height && column + 1 >= width) least = std::min(least, sum);
    }
  }
  return least;
}

const Annealer::Forecast& Annealer::forecast(size_t line, size_t start, size_t length) {
  const Forecast*& known = by_run_[(line * kLongestLine + start) * kLongestLine + length - 1];
  if (known) return *known;
  Letters letters(length);
  uint64_t hash = 0;
  for (size_t k = 0; k < length; ++k) {
    letters[k] = std::min(given_[geometry_.cell(line, start + k)], kWhite);
    hash = Random(hash + letters[k]).next();
  }
  const auto [entry, is_new] = forecasts_.try_emplace(hash);
  if (is_new) entry->second = make_forecast(letters);
  return *(known = &entry->second);
}

Annealer::Forecast Annealer::make_forecast(std::span<const Letter> letters) {
  const Alphabet& alphabet = index_.alphabet();
  const size_t length = letters.size(), stride = alphabet.stride;
  std::vector<float> incoming(length * stride), beliefs(incoming.size());
  std::vector<Position> positions;
  const Matches* matches = referee_.allows_run(length) ? index_.of_length(length) : nullptr;
  for (size_t k = 0; k < length; ++k) {
    positions.push_back(
        {alphabet.column_of(k), alphabet.shift_of(k), &incoming[k * stride], &beliefs[k * stride]});
    if (letters[k] == kWhite) {
      std::ranges::copy(index_.frequencies(), positions[k].incoming);
    } else {
      positions[k].incoming[letters[k]] = 1;
      if (matches) matches = index_.narrowed(matches, k, letters[k]);
    }
  }
  const auto cells = static_cast<float>(length);
  const size_t size = matches ? matches->sample.size() : 0;
  std::vector<float> weights(whole_vectors(size));
  const Passes& passes = index_.passes();
  meter_.add(size * length * 2);
  if (!matches || !passes.weigh(matches->sample, positions, weights.data()))
    return {-kWordlessRunCost / cells, incoming};
  const auto [sum, squares] = passes.normalize(weights.data(), size);
  // The estimate is a mean, which few words are likely to fall short of.
  const double risk =
      kRiskPerCell * static_cast<double>(std::ranges::count(letters, kWhite)) * std::sqrt(squares);
  passes.tally(matches->sample, weights.data(), positions);
  for (size_t i = 0; i < beliefs.size(); ++i) beliefs[i] /= incoming[i] > 0 ? incoming[i] : 1;
  return {static_cast<float>(std::log(sum * index_.scale(length)) - risk) / cells, beliefs};
}

}  // namespace cpsolve::beliefs::design
