#include "grids/join/index.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

namespace cpsolve {
namespace {

// Ranges that cover fewer blocks than this, for the average word, gain nothing from summaries.
constexpr double kBlocksWorthSummaries = 6;

// How many letters a strand has read before a step.
size_t depth_at(const Strand& strand, size_t step) {
  return static_cast<size_t>(std::ranges::lower_bound(strand.steps, step) - strand.steps.begin());
}

bool reads_at(const Strand& strand, size_t step) {
  return std::ranges::binary_search(strand.steps, step);
}

// For a shuffle, a letter's low three bits choose a byte of the key, and one of the next four bits
// is set. That bit of that byte is set in the key if the letter is ruled out.
constexpr Value kShuffledLetters = 32;

uint8_t shuffled_letter(Value letter) { return static_cast<uint8_t>(letter % 8 | 8 << letter / 8); }

uint64_t shuffled_key(LetterSet letters) {
  uint64_t key = 0;
  for_each_bit(~letters & lowest_bits(kShuffledLetters),
               [&](Value letter) { key |= bit_of(letter % 8 * 8 + 3 + letter / 8); });
  return key;
}

class IndexBuilder {
 public:
  IndexBuilder(const Weave& weave, const IndexOptions& options, Reporter& reporter, Index& index)
      : weave_(weave),
        options_(options),
        reporter_(reporter),
        index_(index),
        bytes_left_(options.max_bytes) {}

  void build() {
    std::vector<LetterShares> drawn(weave_.step_of.size());
    for (size_t step = weave_.leads.size(); step-- > 0;) {
      const auto shares = letter_shares(*weave_.lead(step).rows);
      for (size_t i = 0; i < shares.size(); ++i) drawn[weave_.lead(step).variables[i]] = shares[i];
    }
    for (const Strand& strand : weave_.strands) add_trie(strand, drawn);
    index_.steps.resize(weave_.leads.size());
    // The busiest step has first call on the budget.
    for (size_t n = 0; n < index_.steps.size(); ++n)
      add_lookup((options_.busiest_step + n) % index_.steps.size());
    Positions before;
    for (size_t step = 0; step < index_.steps.size(); ++step) before = add_moves(step, before);
  }

 private:
  void add_trie(const Strand& strand, const std::vector<LetterShares>& drawn) {
    reporter_.flush();
    const Table& table = weave_.tables[strand.table];
    const bool numbered = strand.end != Strand::End::kWord;
    const auto key = std::make_tuple(table.rows.get(), strand.positions, numbered);
    tries_.push_back(
        &shared_.try_emplace(key, *table.rows, strand.positions, numbered, index_.edges)
             .first->second);
    std::vector<LetterShares> read;
    for (uint32_t position : strand.positions) read.push_back(drawn[table.variables[position]]);
    offered_.push_back(letters_offered(*table.rows, strand.positions, *tries_.back(), read));
    offered_.back().push_back(read.back());  // what a kept letter offers
  }

  // The strands that restrict a letter of a step's word.
  Positions crossing_at(size_t step) const {
    Positions crossing;
    for (uint32_t number = 0; number < weave_.strands.size(); ++number) {
      const Strand& strand = weave_.strands[number];
      const bool is_kept = strand.end == Strand::End::kLetter && strand.last_step == step;
      if (is_kept || (reads_at(strand, step) && strand.steps[0] < step)) crossing.push_back(number);
    }
    return crossing;
  }

  // The strand that gives a step's range, or the number of strands if it has none.
  uint32_t own_strand(size_t step) const {
    const auto is_own = [&](const Strand& s) {
      return s.end == Strand::End::kPrefix && s.last_step == step;
    };
    return static_cast<uint32_t>(std::ranges::find_if(weave_.strands, is_own) -
                                 weave_.strands.begin());
  }

  // Where in a step's word is the letter that a strand reads there, or has kept for it.
  uint32_t position_in_lead(const Strand& strand, size_t step) const {
    const uint32_t position =
        strand.positions[std::min(depth_at(strand, step), strand.positions.size() - 1)];
    return position_of(weave_.lead(step), weave_.tables[strand.table].variables[position]);
  }

  void add_lookup(size_t number) {
    Step& step = index_.steps[number];
    const Tuples& words = *weave_.lead(number).rows;
    std::vector<Restriction> restrictions;
    std::vector<std::vector<LetterSet>> sets;
    for (uint32_t crossing : crossing_at(number)) {
      const Strand& strand = weave_.strands[crossing];
      const size_t depth = depth_at(strand, number);
      restrictions.push_back({position_in_lead(strand, number), offered_[crossing][depth]});
      if (depth < strand.positions.size()) {
        sets.push_back(tries_[crossing]->sets[depth]);
      } else {
        sets.emplace_back();
        for_each_bit(tries_[crossing]->sets[0][0],
                     [&](Value x) { sets.back().push_back(bit_of(x)); });
      }
    }
    const std::vector<RowNumbers> blocks = deal(number, restrictions);
    step.variables = weave_.lead(number).variables;
    step.rows.resize(blocks.size() * kBlockWords);
    step.spelling.resize(step.rows.size() * words.arity);
    step.planes.resize(blocks.size() * restrictions.size());
    for (size_t block = 0; block < blocks.size(); ++block) {
      step.present.push_back(lowest_bits(blocks[block].size()));
      for (size_t place = 0; place < blocks[block].size(); ++place) {
        const size_t word = block * kBlockWords + place;
        const auto letters = words[step.rows[word] = blocks[block][place]];
        std::ranges::copy(letters, &step.spelling[word * words.arity]);
        for (size_t k = 0; k < restrictions.size(); ++k) {
          step.planes[block * restrictions.size() + k].letters[place] =
              static_cast<uint8_t>(letters[restrictions[k].position]);
        }
      }
    }
    add_crossings(step, sets, std::ranges::max(words.values) < kShuffledLetters);
  }

  std::vector<RowNumbers> deal(size_t number, const std::vector<Restriction>& restrictions) {
    Step& step = index_.steps[number];
    const Tuples& words = *weave_.lead(number).rows;
    const bool is_busy = number == options_.busiest_step;
    const uint32_t own = own_strand(number);
    if (own == weave_.strands.size()) {
      RowNumbers rows(words.count);
      std::iota(rows.begin(), rows.end(), 0);
      auto blocks = deal_into_blocks(words, rows, restrictions, is_busy, reporter_);
      step.pages = words_for(blocks.size());
      return blocks;
    }
    const RowNumbers& sorted = tries_[own]->sorted;
    const auto is_alike = [&](size_t one, size_t other) {
      const auto agrees = [&](uint32_t p) {
        return words[sorted[one]][p] == words[sorted[other]][p];
      };
      return std::ranges::all_of(weave_.strands[own].positions, agrees);
    };
    std::vector<RowNumbers> blocks;
    size_t room = 0, blocks_by_word = 0;
    for (size_t begin = 0, end; begin < sorted.size(); begin = end) {
      for (end = begin + 1; end < sorted.size() && is_alike(begin, end);) ++end;
      const std::span rows(sorted.data() + begin, end - begin);
      Range range{static_cast<uint32_t>(blocks.size()), 1, ~uint64_t{0}};
      if (rows.size() > kBlockWords) {
        std::ranges::move(deal_into_blocks(words, rows, restrictions, is_busy, reporter_),
                          std::back_inserter(blocks));
        range.blocks = static_cast<uint32_t>(blocks.size()) - range.first_block;
        room = 0;
      } else {
        if (rows.size() > room) {
          blocks.emplace_back();
          room = kBlockWords;
        }
        range = {static_cast<uint32_t>(blocks.size() - 1), 1,
                 lowest_bits(rows.size()) << (kBlockWords - room)};
        blocks.back().insert(blocks.back().end(), rows.begin(), rows.end());
        room -= rows.size();
      }
      step.ranges.push_back(range);
      step.most_windows =
          std::max(step.most_windows, (range.blocks + kWindowBlocks - 1) / kWindowBlocks);
      blocks_by_word += range.blocks * rows.size();
    }
    const bool is_spread = static_cast<double>(blocks_by_word) >=
                           kBlocksWorthSummaries * static_cast<double>(words.count);
    step.pages = is_spread ? words_for(blocks.size()) : 0;
    return blocks;
  }

  bool spend(size_t words) {
    if (words * sizeof(uint64_t) > bytes_left_) return false;
    bytes_left_ -= words * sizeof(uint64_t);
    return true;
  }

  void add_crossings(Step& step, const std::vector<std::vector<LetterSet>>& sets,
                     bool may_shuffle) {
    const size_t blocks = step.present.size();
    size_t all_sets = 0;
    for (const auto& each : sets) all_sets += each.size();
    if (!spend(all_sets * step.pages)) step.pages = 0;
    step.layout = options_.layout;
    if (step.layout == Layout::kShuffled && !may_shuffle) step.layout = Layout::kBitsets;
    if (step.layout == Layout::kBitsets && !spend(all_sets * blocks))
      step.layout = Layout::kLetters;
    const bool stores = step.layout == Layout::kBitsets,
               shuffles = step.layout == Layout::kShuffled;
    step.bitsets.resize(stores ? all_sets * blocks : 0);
    for (size_t k = 0, start = 0; k < sets.size(); ++k) {
      std::vector<uint64_t> words_with(stores ? kMaxLetters * blocks : 0),
          blocks_with(kMaxLetters * words_for(blocks));
      for (size_t block = 0; block < blocks; ++block) {
        for_each_bit(step.present[block], [&](uint32_t place) {
          const size_t letter = step.planes[block * sets.size() + k].letters[place];
          blocks_with[letter * words_for(blocks) + block / 64] |= bit_of(block);
          if (stores) words_with[letter * blocks + block] |= bit_of(place);
        });
      }
      Crossing crossing{std::vector<uint64_t>(sets[k].size() * (1 + step.pages) + kSlack)};
      for (size_t label = 0; label < sets[k].size(); ++label, start += blocks) {
        reporter_.tick();
        uint64_t* record = &crossing.records[label * (1 + step.pages)];
        record[0] = stores ? start : shuffles ? shuffled_key(sets[k][label]) : sets[k][label];
        for_each_bit(sets[k][label], [&](Value letter) {
          unite(record + 1, &blocks_with[letter * words_for(blocks)], step.pages);
          if (stores) unite(&step.bitsets[start], &words_with[letter * blocks], blocks);
        });
      }
      step.crossings.push_back(std::move(crossing));
    }
    choose_scanned(step);
    if (stores) step.planes = {};
    for (Plane& plane : step.planes) {
      if (shuffles) std::ranges::transform(plane.letters, plane.letters, shuffled_letter);
    }
  }

  static void choose_scanned(Step& step) {
    const size_t width = step.scanned = step.crossings.size(), blocks = step.present.size();
    step.place_of_last = width - 1;
    if (width < 2 || !step.pages || !step.ranges.empty()) return;
    const auto is_settled = [&](size_t k) {
      for (size_t block = 0; block < blocks; ++block) {
        const uint8_t* letters = step.planes[block * width + k].letters;
        const int words = std::popcount(step.present[block]);
        if (std::count(letters, letters + words, letters[0]) != words) return false;
      }
      return true;
    };
    size_t settled = 0;
    while (settled < width && !is_settled(settled)) ++settled;
    if (settled == width) return;
    step.scanned = width - 1;
    step.place_of_last = settled;
    std::vector<Plane> planes;
    for (size_t block = 0; block < blocks; ++block) {
      for (size_t k = 0; k < step.scanned; ++k)
        planes.push_back(step.planes[block * width + (k == settled ? width - 1 : k)]);
    }
    step.planes = std::move(planes);
  }

  static void unite(uint64_t* bits, const uint64_t* more, size_t words) {
    for (size_t word = 0; word < words; ++word) bits[word] |= more[word];
  }

  // Takes the strands that are live before a step, and returns those that are live after it.
  Positions add_moves(size_t number, const Positions& before) {
    Step& step = index_.steps[number];
    Positions live = crossing_at(number + 1);
    if (const uint32_t own = own_strand(number + 1); own < weave_.strands.size())
      live.push_back(own);
    for (uint32_t other = 0; other < weave_.strands.size(); ++other) {
      const Strand& strand = weave_.strands[other];
      const bool is_live = strand.steps[0] <= number && number < strand.last_step;
      if (is_live && std::ranges::find(live, other) == live.end()) live.push_back(other);
    }
    step.live = live.size();
    step.read.resize(step.rows.size() * step.live + kSlack);
    step.starts.resize(step.live);
    for (uint32_t to = 0; to < live.size(); ++to) {
      const Strand& strand = weave_.strands[live[to]];
      const auto from = static_cast<uint32_t>(std::ranges::find(before, live[to]) - before.begin());
      if (!reads_at(strand, number)) {
        step.waiting.push_back({from, to});
        continue;
      }
      if (from < before.size()) {
        step.reading.push_back({from, to});
      } else {
        step.starts[to] = index_.edges.onward[tries_[live[to]]->root];
      }
      const uint32_t position = position_in_lead(strand, number);
      for (size_t word = 0; word < step.rows.size(); ++word) {
        step.read[word * step.live + to] = step.spelling[word * step.variables.size() + position];
      }
    }
    return live;
  }

  const Weave& weave_;
  const IndexOptions& options_;
  Reporter& reporter_;
  Index& index_;
  size_t bytes_left_;
  std::map<std::tuple<const Tuples*, Positions, bool>, Trie> shared_;
  std::vector<const Trie*> tries_;                  // by strand
  std::vector<std::vector<LetterShares>> offered_;  // by strand, then depth
};

}  // namespace

Index::Index(const Weave& weave, const IndexOptions& options, Reporter& reporter) {
  if (!weave.is_empty) IndexBuilder(weave, options, reporter, *this).build();
}

}  // namespace cpsolve
