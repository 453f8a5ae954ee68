#include "grids/symmetric.hpp"

#include <map>
#include <numeric>
#include <utility>

namespace cpsolve {

class SymmetricSearch::Walk {
 public:
  Walk(const SymmetricSearch& search, Reporter& reporter)
      : search_(search),
        reporter_(reporter),
        size_(search.tries_.size()),
        values_(size_ * (size_ + 1) / 2) {
    for (const auto& trie : search.tries_) nodes_.push_back(trie->root());
  }

  void run(std::span<const Value> prefix) {
    prefix_ = prefix;
    fill(0, 0, 0);
  }

 private:
  // Cell (row, column) extends the word of its row and, as its mirror, that of row `column`.
  void fill(size_t row, size_t column, size_t variable) {
    if (column == size_) {
      column = ++row;
      reporter_.tick();
    }
    if (row == size_) {
      if (search_.checker_.accepts(values_.data())) reporter_.add(values_);
      return;
    }
    const Trie& across = *search_.tries_[row];
    const Trie& down = *search_.tries_[column];
    const uint32_t across_node = nodes_[row], down_node = nodes_[column];
    LetterSet letters = across.nodes[across_node].letters & down.nodes[down_node].letters;
    if (variable < prefix_.size()) letters &= LetterSet{1} << prefix_[variable];
    for_each_bit(letters, [&](Value letter) {
      values_[variable] = letter;
      nodes_[row] = across.child(across_node, letter);
      nodes_[column] = down.child(down_node, letter);
      fill(row, column + 1, variable + 1);
    });
    nodes_[row] = across_node;
    nodes_[column] = down_node;
  }

  const SymmetricSearch& search_;
  Reporter& reporter_;
  size_t size_;
  std::vector<Value> values_;
  std::vector<uint32_t> nodes_;
  std::span<const Value> prefix_;
};

SymmetricSearch::SymmetricSearch(const std::vector<SharedTuples>& rows, Formula checks)
    : checker_(std::move(checks)) {
  std::vector<uint32_t> positions(rows.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::map<const Tuples*, std::shared_ptr<const Trie>> built;
  for (const SharedTuples& words : rows) {
    auto& trie = built[words.get()];
    if (!trie) trie = std::make_shared<Trie>(*words, positions);
    tries_.push_back(trie);
  }
}

void SymmetricSearch::run(const Tuples& prefixes, Reporter& reporter) const {
  Walk walk(*this, reporter);
  for (size_t i = 0; i < prefixes.count; ++i) walk.run(prefixes[i]);
}

}  // namespace cpsolve
