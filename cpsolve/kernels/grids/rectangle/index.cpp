#include "grids/rectangle/index.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "grids/trie.hpp"

namespace cpsolve {
namespace {

// With word lists, most look-ups are for a fourth row, and most of those find none.
constexpr size_t kBusiestDepth = 3;

// For each depth of a column's trie, how often the search's node there has each letter.
std::vector<LetterShares> letters_asked(const Trie& trie, const std::vector<LetterShares>& placed) {
  std::vector<LetterShares> asked(placed.size());
  std::vector<double> visits(trie.nodes.size()), total(placed.size());
  visits[trie.root()] = 1;
  for (uint32_t id = trie.root() + 1; id-- > 0;) {
    const Trie::Node& node = trie.nodes[id];
    if (!node.letters) continue;
    total[node.depth] += visits[id];
    for_each_bit(node.letters, [&](Value letter) {
      asked[node.depth][letter] += visits[id];
      visits[trie.child(id, letter)] += visits[id] * placed[node.depth][letter];
    });
  }
  for (size_t depth = 0; depth < asked.size(); ++depth) {
    for (double& share : asked[depth]) share = total[depth] > 0 ? share / total[depth] : 0;
  }
  return asked;
}

// Builds one row's bitsets, each when it is first asked for.
class RowBuilder {
 public:
  struct Entry {
    uint32_t bitset;
    std::vector<uint64_t> summaries;
  };

  RowBuilder(const Tuples& words, const std::vector<std::vector<uint32_t>>& blocks,
             size_t max_bytes)
      : max_blocks_(max_bytes / sizeof(Block)),
        with_letter_(words.arity * kMaxLetters * blocks.size()),
        entries_(words.arity) {
    row.blocks = blocks.size();
    row.letters.resize(row.blocks * kBlockWords * words.arity);
    for (size_t block = 0; block < row.blocks; ++block) {
      for (size_t place = 0; place < blocks[block].size(); ++place) {
        for (size_t column = 0; column < words.arity; ++column) {
          const auto letter = static_cast<uint8_t>(words[blocks[block][place]][column]);
          row.letters[(block * kBlockWords + place) * words.arity + column] = letter;
          with_letter(column, letter)[block].lanes[place / 64] |= uint64_t{1} << place % 64;
        }
      }
    }
  }

  const Entry& words_with(size_t column, LetterSet letters) {
    const auto [known, is_new] = entries_[column].try_emplace(letters);
    if (is_new) known->second = build(column, letters);
    return known->second;
  }

  RowIndex row;

 private:
  Block* with_letter(size_t column, Value letter) {
    return with_letter_.data() + (column * kMaxLetters + letter) * row.blocks;
  }

  Entry build(size_t column, LetterSet letters) {
    const size_t start = row.bitsets.size();
    if (start + row.blocks > max_blocks_) throw IndexTooLarge();
    row.bitsets.resize(start + row.blocks);
    Entry entry{static_cast<uint32_t>(start), std::vector<uint64_t>(pages_for(row.blocks))};
    for (size_t block = 0; block < row.blocks; ++block) {
      Block words = {};
      for_each_bit(letters, [&](Value letter) {
        const Block& more = with_letter(column, letter)[block];
        for (size_t lane = 0; lane < kBlockLanes; ++lane) words.lanes[lane] |= more.lanes[lane];
      });
      row.bitsets[start + block] = words;
      uint64_t any = 0;
      for (uint64_t lane : words.lanes) any |= lane;
      entry.summaries[block / kPageBlocks] |= uint64_t{any != 0} << block % kPageBlocks;
    }
    return entry;
  }

  size_t max_blocks_;
  std::vector<Block> with_letter_;
  std::vector<std::unordered_map<LetterSet, Entry>> entries_;  // per column
};

// Adds a column's edges to the index, and last of them an edge into its root.
void append_column(const Trie& trie, size_t column, std::vector<RowBuilder>& rows, Index& index) {
  const auto offset = static_cast<uint32_t>(index.onward.size());
  std::vector<const RowBuilder::Entry*> entries;
  for (const Trie::Node& node : trie.nodes) {
    const bool is_end = node.depth == rows.size();
    entries.push_back(is_end ? nullptr : &rows[node.depth].words_with(column, node.letters));
  }
  const auto append_edge_into = [&](uint32_t node) {
    const RowBuilder::Entry* entry = entries[node];
    index.onward.push_back(offset + trie.nodes[node].edges);
    index.bitset.push_back(entry ? entry->bitset : 0);
    for (size_t page = 0; page < index.summaries.size(); ++page) {
      const bool has_page = entry && page < entry->summaries.size();
      index.summaries[page].push_back(has_page ? entry->summaries[page] : 0);
    }
  };
  for (uint32_t child : trie.children) append_edge_into(child);
  index.roots.push_back(static_cast<uint32_t>(index.onward.size()));
  append_edge_into(trie.root());
}

}  // namespace

Index::Index(const std::vector<SharedTuples>& row_words,
             const std::vector<SharedTuples>& column_words, const std::vector<uint32_t>& row_order,
             size_t max_bytes) {
  std::map<const Tuples*, Trie> tries;
  std::vector<std::vector<LetterShares>> asked_by_depth(row_order.size());
  for (size_t column = 0; column < column_words.size(); ++column) {
    const Tuples* words = column_words[column].get();
    const Trie& trie = tries.try_emplace(words, *words, row_order).first->second;
    std::vector<LetterShares> placed;
    for (uint32_t row : row_order) placed.push_back(letter_shares(*row_words[row], column));
    const auto asked = letters_asked(trie, placed);
    for (size_t depth = 0; depth < asked.size(); ++depth) {
      asked_by_depth[depth].push_back(asked[depth]);
    }
  }
  std::vector<RowBuilder> builders;
  for (size_t depth = 0; depth < row_order.size(); ++depth) {
    const Tuples& words = *row_words[row_order[depth]];
    const auto blocks = deal_into_blocks(words, asked_by_depth[depth], depth == kBusiestDepth);
    builders.emplace_back(words, blocks, max_bytes / row_order.size());
    summaries.resize(std::max(summaries.size(), pages_for(blocks.size())));
  }
  for (size_t column = 0; column < column_words.size(); ++column) {
    append_column(tries.at(column_words[column].get()), column, builders, *this);
  }
  for (RowBuilder& builder : builders) rows.push_back(std::move(builder.row));
}

}  // namespace cpsolve
