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
        values_(plan_.rows.size() * columns_) {
    for (size_t depth = 0; depth < plan_.rows.size(); ++depth) {
      levels_.emplace_back(columns_);
    }
    for (uint32_t root : index_.roots) root_onward_.push_back(index_.onward[root]);
  }

  void run(std::span<const Value> prefix) {
    const auto first_row = search_.first_rows_.find({prefix.begin(), prefix.begin() + columns_});
    if (first_row == search_.first_rows_.end()) return;
    second_row_start_ = prefix.subspan(columns_);
    levels_[0].candidates[0] = Candidate::of(0, first_row->second);
    levels_[0].count = 1;
    search_under(0, !plan_.precedence.empty());
  }

 private:
  const uint8_t* letters_of(size_t depth, Candidate candidate) const {
    return index_.rows[depth].letters.data() + candidate.word() * columns_;
  }

  // Takes on the candidates that have been collected at a depth. They are `tied` if, so far, their
  // first row and first column have the same letters, so that neither half has been chosen.
  void extend(size_t depth, bool tied) {
    Level& level = levels_[depth];
    if (depth == 1 && !second_row_start_.empty()) {
      const auto is_outside = [&](Candidate candidate) {
        const auto start = second_row_start_;
        return !std::equal(start.begin(), start.end(), letters_of(1, candidate));
      };
      const auto dropped =
          std::ranges::remove_if(std::span(level.candidates, level.count), is_outside);
      level.count -= dropped.size();
    }
    if (!tied) return search_under(depth, false);

    const uint8_t* first_row = letters_of(0, levels_[0].candidates[0]);
    const uint32_t corner = plan_.row_order[0];
    const auto& precedence = plan_.precedence[first_row[corner]];
    const uint32_t in_row = precedence[first_row[plan_.row_order[depth]]];
    Candidate still_tied[kChunk];
    size_t untied = 0, ties = 0;
    for (Candidate candidate : std::span(level.candidates, level.count)) {
      const uint32_t in_column = precedence[letters_of(depth, candidate)[corner]];
      level.candidates[untied] = still_tied[ties] = candidate;
      untied += in_row < in_column;
      ties += in_row == in_column;
    }
    level.count = untied;
    search_under(depth, false);
    std::copy_n(still_tied, level.count = ties, level.candidates);
    search_under(depth, true);
  }

  // Searches under every candidate at a depth, and leaves that depth empty.
  void search_under(size_t depth, bool tied) {
    reporter_.tick();
    Level& level = levels_[depth];
    if (depth + 1 == levels_.size()) {
      for (size_t i = 0; i < level.count; ++i) report(level.candidates[i], tied);
    } else if (level.count) {
      const Stages& stages = search_.stages_;
      const uint32_t* onward = depth ? levels_[depth - 1].onward.data() : root_onward_.data();
      Level& next = levels_[depth + 1];
      for (size_t page = 0; page < pages_for(index_.rows[depth + 1].blocks); ++page) {
        stages.place(index_, depth, page, onward, level);
        for (bool more = true; more;) {
          more = stages.open(index_, depth, page, level);
          while (stages.collect(level, next)) extend(depth + 1, tied);
        }
      }
      if (next.count) extend(depth + 1, tied);
    }
    level.count = 0;
  }

  void report(Candidate candidate, bool tied) {
    for (size_t depth = levels_.size(); depth-- > 0;) {
      const uint8_t* letters = letters_of(depth, candidate);
      const Variables& cells = plan_.cells[plan_.row_order[depth]];
      for (size_t column = 0; column < columns_; ++column) values_[cells[column]] = letters[column];
      if (depth) candidate = levels_[depth - 1].candidates[candidate.parent()];
    }
    if (search_.checker_.accepts(values_.data())) reporter_.add(values_);

    // The transpose of a grid that is tied to the end is found for itself.
    if (plan_.precedence.empty() || tied) return;
    for (size_t row = 0; row < columns_; ++row) {
      for (size_t column = 0; column < row; ++column) {
        std::swap(values_[plan_.cells[row][column]], values_[plan_.cells[column][row]]);
      }
    }
    if (search_.checker_.accepts(values_.data())) reporter_.add(values_);
  }

  const RectangleSearch& search_;
  const RectanglePlan& plan_;
  const Index& index_;
  Reporter& reporter_;
  size_t columns_;
  std::vector<Level> levels_;
  std::vector<uint32_t> root_onward_;
  std::vector<Value> values_;
  std::span<const Value> second_row_start_;
};

RectangleSearch::RectangleSearch(RectanglePlan plan, Formula checks, const std::string& path,
                                 size_t max_bytes)
    : plan_(std::move(plan)),
      index_(plan_.rows, plan_.columns, plan_.row_order, max_bytes),
      checker_(std::move(checks)),
      stages_(stages_for(path, plan_.columns.size())) {
  const RowIndex& row = index_.rows[0];
  const size_t columns = plan_.columns.size();
  for (size_t lane = 0; lane < row.blocks * kBlockLanes; ++lane) {
    uint64_t fit = ~uint64_t{0};
    for (uint32_t root : index_.roots) {
      fit &= row.bitsets[index_.bitset[root] + lane / kBlockLanes].lanes[lane % kBlockLanes];
    }
    for_each_bit(fit, [&](uint32_t bit) {
      const uint8_t* letters = row.letters.data() + (lane * 64 + bit) * columns;
      first_rows_[{letters, letters + columns}] = lane * 64 + bit;
    });
  }
}

void RectangleSearch::run(const Tuples& prefixes, Reporter& reporter) const {
  Walk walk(*this, reporter);
  for (size_t i = 0; i < prefixes.count; ++i) walk.run(prefixes[i]);
}

}  // namespace cpsolve
