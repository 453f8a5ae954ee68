// The stated speed baseline: a cell-by-cell search over one letter-mask trie, one thread.
// It skips transposes, and reads only words of the letters a to z.
//
//   g++ -O3 -march=native -o trie trie.cpp
//   trie FILE N [TOP]          prints: all grids, symmetric grids, double squares up to transpose
//   trie FILE N TOP print      prints each double square on a line instead
#include <algorithm>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <set>
#include <string>
#include <vector>

namespace {

constexpr int kMaxSize = 12;

int size;
bool print;
std::vector<uint32_t> first_child, next_letters;
uint32_t row_node[kMaxSize], column_node[kMaxSize];
int letter[kMaxSize][kMaxSize];
uint64_t all, symmetric, doubles;

void build_trie(const std::vector<std::string>& sorted) {
  struct Range {
    size_t begin, end;
    int depth;
  };
  std::vector<Range> nodes{{0, sorted.size(), 0}};
  for (size_t i = 0; i < nodes.size(); ++i) {
    auto [begin, end, depth] = nodes[i];
    first_child.push_back(nodes.size());
    next_letters.push_back(0);
    while (depth < size && begin < end) {
      size_t stop = begin;
      while (stop < end && sorted[stop][depth] == sorted[begin][depth]) ++stop;
      next_letters[i] |= 1u << (sorted[begin][depth] - 'a');
      nodes.push_back({begin, stop, depth + 1});
      begin = stop;
    }
  }
}

inline uint32_t child(uint32_t node, uint32_t bit) {
  return first_child[node] + __builtin_popcount(next_letters[node] & (bit - 1));
}

void record(bool equals_transpose) {
  all += equals_transpose ? 1 : 2;
  symmetric += equals_transpose;
  uint32_t leaves[2 * kMaxSize];
  std::copy_n(column_node, size, std::copy_n(row_node, size, leaves));
  for (int i = 0; i < 2 * size; ++i)
    if (std::find(leaves, leaves + i, leaves[i]) != leaves + i) return;
  ++doubles;
  if (!print) return;
  for (int r = 0; r < size; ++r) {
    for (int c = 0; c < size; ++c) std::cout << char('a' + letter[r][c]);
    std::cout << (r + 1 < size ? ' ' : '\n');
  }
}

// `tied` holds while the grid so far equals its transpose.
void search(int r, int c, bool tied) {
  if (c == size) ++r, c = 0;
  if (r == size) return record(tied);
  const uint32_t across = row_node[r], down = column_node[c];
  const bool compare = tied && r > c;
  uint32_t letters = next_letters[across] & next_letters[down];
  if (compare) letters &= ~0u << letter[c][r];
  for (; letters; letters &= letters - 1) {
    const uint32_t bit = letters & -letters;
    letter[r][c] = __builtin_ctz(bit);
    row_node[r] = child(across, bit);
    column_node[c] = child(down, bit);
    search(r, c + 1, compare ? letter[r][c] == letter[c][r] : tied);
  }
  row_node[r] = across;
  column_node[c] = down;
}

}  // namespace

int main(int argc, char** argv) {
  size = argc > 2 ? std::stoi(argv[2]) : 0;
  if (size < 2 || size > kMaxSize) return std::cerr << "usage: trie FILE N [TOP [print]]\n", 2;
  const size_t top = argc > 3 ? std::stoul(argv[3]) : SIZE_MAX;
  print = argc > 4;
  std::ios::sync_with_stdio(false);
  std::ifstream file(argv[1]);
  if (!file) return std::cerr << "cannot read " << argv[1] << '\n', 2;
  std::set<std::string> words;
  for (std::string word; words.size() < top && file >> word;)
    if (int(word.size()) == size &&
        word.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == word.npos)
      words.insert(word);
  build_trie({words.begin(), words.end()});
  search(0, 0, true);
  if (!print) std::cout << all << ' ' << symmetric << ' ' << doubles << '\n';
}
