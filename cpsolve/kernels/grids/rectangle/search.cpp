#include "grids/rectangle/search.hpp"

#include <algorithm>
#include <utility>

#include "grids/trie.hpp"

namespace cpsolve {

class RectangleSearch::Walk {
 public:
  Walk(const RectangleSearch& search, Reporter& reporter)
      : search_(search),
        plan_(search.plan_),
        index_(search.index_),
        reporter_(reporter),
        columns_(plan_.columns.size()),
        values_(plan_.rows.size() * columns_),
        transposed_(values_.size()) {
    for (size_t depth = 0; depth < plan_.rows.size(); ++depth) {
      levels_.emplace_back(columns_);
    }
    for (uint32_t root : index_.roots) root_onward_.push_back(index_.onward[root]);
  }

  void run(std::span<const Value> prefix) {
    const auto word = find_first_row(prefix.first(columns_));
    if (word == kNoWord) return;
    second_row_start_ = prefix.subspan(columns_);
    levels_[0].candidates[0] = Candidate::of(0, word);
    levels_[0].count = 1;
    extend(0);
  }

 private:
  static constexpr uint32_t kNoWord = ~uint32_t{0};

  const uint8_t* letters_of(size_t depth, size_t word) const {
    return index_.rows[depth].letters.data() + word * columns_;
  }

  // Finds a word among those that every column can start with.
  uint32_t find_first_row(std::span<const Value> letters) const {
    const RowIndex& row = index_.rows[0];
    for (size_t block = 0; block < row.blocks; ++block) {
      for (size_t lane = 0; lane < kBlockLanes; ++lane) {
        uint64_t fit = ~uint64_t{0};
        for (size_t column = 0; column < columns_; ++column) {
          fit &= row.bitsets[index_.bitset[index_.roots[column]] + block].lanes[lane];
        }
        for (; fit; fit &= fit - 1) {
          const auto word =
              static_cast<uint32_t>(block * kBlockWords + lane * 64 + std::countr_zero(fit));
          if (std::equal(letters.begin(), letters.end(), letters_of(0, word))) return word;
        }
      }
    }
    return kNoWord;
  }

  // Searches under every candidate at a depth, and leaves that depth empty.
  void extend(size_t depth) {
    reporter_.tick();
    Level& level = levels_[depth];
    if (depth == 1) keep_wanted_second_rows();
    if (depth + 1 == levels_.size()) {
      for (size_t i = 0; i < level.count; ++i) report(level.candidates[i]);
    } else {
      const Stages& stages = search_.stages_;
      const uint32_t* onward = depth ? levels_[depth - 1].onward.data() : root_onward_.data();
      Level& next = levels_[depth + 1];
      for (size_t page = 0; page < pages_for(index_.rows[depth + 1].blocks); ++page) {
        stages.place(index_, depth, page, onward, level);
        for (bool more = true; more;) {
          more = stages.open(index_, depth, page, level);
          while (stages.collect(level, next)) extend(depth + 1);
        }
      }
      if (next.count) extend(depth + 1);
    }
    level.count = 0;
  }

  // Drops second rows that are outside the prefix, or in the half that is not searched.
  void keep_wanted_second_rows() {
    Level& level = levels_[1];
    const uint8_t* first_row = letters_of(0, levels_[0].candidates[0].word());
    const uint32_t corner = plan_.row_order[0], beside = plan_.row_order[1];
    size_t kept = 0;
    for (size_t i = 0; i < level.count; ++i) {
      const uint8_t* row = letters_of(1, level.candidates[i].word());
      bool wanted = std::equal(second_row_start_.begin(), second_row_start_.end(), row);
      if (!plan_.precedence.empty()) {
        const auto& precedence = plan_.precedence[first_row[corner]];
        wanted &= precedence[first_row[beside]] <= precedence[row[corner]];
      }
      level.candidates[kept] = level.candidates[i];
      kept += wanted;
    }
    level.count = kept;
  }

  void report(Candidate candidate) {
    for (size_t depth = levels_.size(); depth-- > 0;) {
      const uint8_t* letters = letters_of(depth, candidate.word());
      const Variables& cells = plan_.cells[plan_.row_order[depth]];
      for (size_t column = 0; column < columns_; ++column) values_[cells[column]] = letters[column];
      if (depth) candidate = levels_[depth - 1].candidates[candidate.parent()];
    }
    if (search_.checker_.accepts(values_.data())) reporter_.add(values_);
    if (plan_.precedence.empty()) return;

    // On a tie the transpose is in the searched half too, and is found for itself.
    const auto& cells = plan_.cells;
    const uint32_t corner = plan_.row_order[0], beside = plan_.row_order[1];
    if (values_[cells[corner][beside]] == values_[cells[beside][corner]]) return;
    for (size_t row = 0; row < columns_; ++row) {
      for (size_t column = 0; column < columns_; ++column) {
        transposed_[cells[row][column]] = values_[cells[column][row]];
      }
    }
    if (search_.checker_.accepts(transposed_.data())) reporter_.add(transposed_);
  }

  const RectangleSearch& search_;
  const RectanglePlan& plan_;
  const Index& index_;
  Reporter& reporter_;
  size_t columns_;
  std::vector<Level> levels_;
  std::vector<uint32_t> root_onward_;
  std::vector<Value> values_;
  std::vector<Value> transposed_;
  std::span<const Value> second_row_start_;
};

RectangleSearch::RectangleSearch(RectanglePlan plan, Formula checks, const std::string& path,
                                 size_t max_bytes)
    : plan_(std::move(plan)),
      index_(plan_.rows, plan_.columns, plan_.row_order, max_bytes),
      checker_(std::move(checks)),
      stages_(stages_for(path, plan_.columns.size())) {}

void RectangleSearch::run(const Tuples& prefixes, Reporter& reporter) const {
  Walk walk(*this, reporter);
  for (size_t i = 0; i < prefixes.count; ++i) walk.run(prefixes[i]);
}

}  // namespace cpsolve
