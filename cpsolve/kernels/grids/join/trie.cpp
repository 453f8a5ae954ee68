#include "grids/join/trie.hpp"

#include <algorithm>
#include <unordered_map>

namespace cpsolve {
namespace {

// Builds one depth at a time from the end, over runs of the sorted words that share a prefix.
class TrieBuilder {
 public:
  TrieBuilder(const Tuples& words, const Positions& positions, Trie& trie, Edges& edges)
      : words_(words), positions_(positions), trie_(trie), edges_(edges) {}

  void build(bool numbered_ends) {
    std::vector<Run> runs;
    for (size_t place = 0; place < words_.count; ++place) {
      const uint32_t row = trie_.sorted[place];
      const size_t shared =
          place ? shared_depth(words_, positions_, row, trie_.sorted[place - 1]) : 0;
      if (place && shared == positions_.size()) continue;
      const uint32_t label = numbered_ends ? static_cast<uint32_t>(runs.size()) : 0;
      runs.push_back({row, static_cast<uint32_t>(shared), {0, label}});
    }
    for (size_t depth = positions_.size(); depth-- > 0;) {
      labels_.clear();
      known_.assign(std::bit_ceil(2 * runs.size() + 2), {});
      size_t merged = 0;
      for (size_t begin = 0, end; begin < runs.size(); begin = end) {
        for (end = begin + 1; end < runs.size() && runs[end].shared >= depth;) ++end;
        const Node node = node_over({runs.data() + begin, end - begin}, depth);
        runs[merged++] = {runs[begin].row, runs[begin].shared, node};
      }
      runs.resize(merged);
    }
    trie_.root = static_cast<uint32_t>(edges_.onward.size());
    edges_.onward.push_back(runs[0].node.onward);
    edges_.label.push_back(runs[0].node.label);
  }

  static size_t shared_depth(const Tuples& words, const Positions& positions, size_t one,
                             size_t other) {
    size_t depth = 0;
    while (depth < positions.size() &&
           words[one][positions[depth]] == words[other][positions[depth]])
      ++depth;
    return depth;
  }

 private:
  struct Node {
    uint32_t onward, label;
  };
  struct Run {
    uint32_t row;     // one of its words
    uint32_t shared;  // how many letters it has in common with the run before
    Node node;
  };
  struct Known {
    LetterSet letters = 0;
    Node node = {};
  };

  Node node_over(std::span<const Run> children, size_t depth) {
    const auto letter_of = [&](const Run& run) { return words_[run.row][positions_[depth]]; };
    LetterSet letters = 0;
    uint64_t hash = 0;
    for (const Run& child : children) {
      letters |= bit_of(letter_of(child));
      hash = (hash + (uint64_t{child.node.onward} << 24) + child.node.label * 64 +
              letter_of(child) + 1) *
             0x9E3779B97F4A7C15u;
    }
    size_t slot = hash >> 32;
    for (; known_[slot &= known_.size() - 1].letters; ++slot) {
      const Known& known = known_[slot];
      const auto leads_alike = [&](const Run& child) {
        const size_t edge = known.node.onward + letter_of(child);
        return edges_.onward[edge] == child.node.onward && edges_.label[edge] == child.node.label;
      };
      if (known.letters == letters && std::ranges::all_of(children, leads_alike)) return known.node;
    }
    auto& sets = trie_.sets[depth];
    const auto [label, is_new] = labels_.try_emplace(letters, static_cast<uint32_t>(sets.size()));
    if (is_new) sets.push_back(letters);
    // A node takes room only from its first letter to its last.
    const Node node{static_cast<uint32_t>(edges_.onward.size()) - letter_of(children[0]),
                    label->second};
    edges_.onward.resize(node.onward + letter_of(children.back()) + 1);
    edges_.label.resize(edges_.onward.size());
    for (const Run& child : children) {
      edges_.onward[node.onward + letter_of(child)] = child.node.onward;
      edges_.label[node.onward + letter_of(child)] = child.node.label;
    }
    known_[slot] = {letters, node};
    return node;
  }

  const Tuples& words_;
  const Positions& positions_;
  Trie& trie_;
  Edges& edges_;
  std::unordered_map<LetterSet, uint32_t> labels_;
  std::vector<Known> known_;  // an open-addressed table of this depth's nodes
};

}  // namespace

Trie::Trie(const Tuples& words, const Positions& positions, bool numbered_ends, Edges& edges)
    : sorted(sort_by_positions(words, positions)), sets(positions.size()) {
  // The padding keeps every node's `onward` from falling below zero.
  edges.onward.resize(std::max(edges.onward.size(), kMaxLetters));
  edges.label.resize(edges.onward.size());
  TrieBuilder(words, positions, *this, edges).build(numbered_ends);
}

std::vector<LetterShares> letters_offered(const Tuples& words, const Positions& positions,
                                          const Trie& trie,
                                          const std::vector<LetterShares>& drawn) {
  std::vector<LetterShares> offered(positions.size());
  std::vector<double> visits(positions.size() + 1, 1), all_visits(positions.size() + 1);
  all_visits[0] = 1;
  for (size_t place = 0; place < words.count; ++place) {
    const uint32_t row = trie.sorted[place];
    size_t depth =
        place ? TrieBuilder::shared_depth(words, positions, row, trie.sorted[place - 1]) : 0;
    for (; depth < positions.size(); ++depth) {
      const Value letter = words[row][positions[depth]];
      offered[depth][letter] += visits[depth];
      all_visits[depth + 1] += visits[depth + 1] = visits[depth] * drawn[depth][letter];
    }
  }
  for (size_t depth = 0; depth < offered.size(); ++depth) {
    for (double& share : offered[depth])
      share = all_visits[depth] > 0 ? share / all_visits[depth] : 0;
  }
  return offered;
}

}  // namespace cpsolve
