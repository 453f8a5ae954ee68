#include "grids/trie.hpp"

#include <array>
#include <numeric>
#include <string>
#include <unordered_map>

namespace cpsolve {
namespace {

class TrieBuilder {
 public:
  TrieBuilder(Trie& trie, const Tuples& words, std::span<const uint32_t> positions)
      : trie_(trie),
        words_(words),
        positions_(positions),
        sorted_(sort_by_positions(words, positions)) {}

  // The node for a range of the sorted words, which agree on their first `depth` letters.
  uint32_t node_for(size_t begin, size_t end, uint32_t depth) {
    std::u32string edges;  // letter, child, letter, child...
    while (depth < positions_.size() && begin < end) {
      const Value letter = letter_of(begin, depth);
      size_t stop = begin;
      while (stop < end && letter_of(stop, depth) == letter) ++stop;
      edges.push_back(letter);
      edges.push_back(node_for(begin, stop, depth + 1));
      begin = stop;
    }
    const auto [known, is_new] = ids_.try_emplace(edges, static_cast<uint32_t>(trie_.nodes.size()));
    if (is_new) append(edges, depth);
    return known->second;
  }

 private:
  Value letter_of(size_t place, uint32_t depth) const {
    return words_[sorted_[place]][positions_[depth]];
  }

  // A node takes room only from its first letter to its last.
  void append(const std::u32string& edges, uint32_t depth) {
    Trie::Node node{0, 0, depth};
    if (!edges.empty()) node.edges = static_cast<uint32_t>(trie_.children.size()) - edges[0];
    for (size_t i = 0; i < edges.size(); i += 2) {
      node.letters |= LetterSet{1} << edges[i];
      trie_.children.resize(node.edges + edges[i]);
      trie_.children.push_back(edges[i + 1]);
    }
    trie_.nodes.push_back(node);
  }

  Trie& trie_;
  const Tuples& words_;
  std::span<const uint32_t> positions_;
  std::vector<uint32_t> sorted_;
  std::unordered_map<std::u32string, uint32_t> ids_;
};

}  // namespace

std::vector<uint32_t> sort_by_positions(const Tuples& words, std::span<const uint32_t> positions) {
  std::vector<uint32_t> order(words.count), next(words.count);
  std::iota(order.begin(), order.end(), 0);
  for (auto position = positions.rbegin(); position != positions.rend(); ++position) {
    std::array<uint32_t, kMaxLetters + 1> starts{};
    for (uint32_t word : order) ++starts[words[word][*position] + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (uint32_t word : order) next[starts[words[word][*position]]++] = word;
    order.swap(next);
  }
  return order;
}

// The padding keeps every node's `edges` from falling below zero.
Trie::Trie(const Tuples& words, std::span<const uint32_t> positions) : children(kMaxLetters) {
  TrieBuilder(*this, words, positions).node_for(0, words.count, 0);
}

}  // namespace cpsolve
