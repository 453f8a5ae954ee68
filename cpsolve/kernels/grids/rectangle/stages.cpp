#include "grids/rectangle/stages.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#define CPSOLVE_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt"), flatten))
#endif

namespace cpsolve {
namespace {

// The loops are unrolled for the usual widths. A width of 0 stands for any other.
constexpr size_t kMaxUnrolledWidth = 8;

template <size_t Width>
void place(const Index& index, size_t depth, size_t page, const uint32_t* parents_onward,
           Level& level) {
  const size_t columns = Width ? Width : index.roots.size();
  const uint8_t* all_letters = index.rows[depth].letters.data();
  const uint64_t* summaries = index.summaries[page].data();
  uint32_t* edges = level.edges.data();
  std::ranges::fill(level.first_in_chain, Level::kNone);
  for (size_t i = 0, count = level.count; i < count; ++i, edges += columns) {
    const Candidate candidate = level.candidates[i];
    const uint32_t* onward = parents_onward + candidate.parent() * columns;
    const uint8_t* letters = all_letters + candidate.word() * columns;
    uint64_t blocks = ~uint64_t{0};
    for (size_t column = 0; column < columns; ++column) {
      const uint32_t edge = onward[column] + letters[column];
      edges[column] = edge;
      blocks &= summaries[edge];
    }
    level.blocks[i] = blocks;
    level.next_in_chain[i] =
        std::exchange(level.first_in_chain[std::popcount(blocks)], static_cast<uint32_t>(i));
  }
  level.chain = 1;
}

// Splits blocks that have words into their lanes that do, and readies their candidates as parents.
template <size_t Width>
void list_lanes(const Index& index, std::span<const Block> hits, const Candidate* starts,
                Level& level) {
  const size_t columns = Width ? Width : index.roots.size();
  const uint32_t* edges = level.edges.data();
  const uint32_t* onward_by_edge = index.onward.data();
  uint32_t* onward = level.onward.data();
  size_t lanes = 0;
  for (size_t hit = 0; hit < hits.size(); ++hit) {
    const Candidate start = starts[hit];
    const size_t first = start.parent() * columns;
    for (size_t column = 0; column < columns; ++column) {
      onward[first + column] = onward_by_edge[edges[first + column]];
    }
    for (size_t lane = 0; lane < kBlockLanes; ++lane) {
      const uint64_t bits = hits[hit].lanes[lane];
      level.lane_bits[lanes] = bits;
      level.lane_starts[lanes] = start.plus(64 * lane);
      lanes += bits != 0;
    }
  }
  level.lanes = lanes;
}

template <class Path, size_t Width>
bool open(const Index& index, size_t depth, size_t page, Level& level) {
  const size_t columns = Width ? Width : index.roots.size();
  const Block* bitsets = index.rows[depth + 1].bitsets.data() + page * kPageBlocks;
  const uint32_t* bitset_by_edge = index.bitset.data();
  const uint32_t* all_edges = level.edges.data();
  Block hits[kMaxHits];
  Candidate starts[kMaxHits];
  size_t found = 0, chain = level.chain;
  for (; chain <= kPageBlocks; ++chain) {
    uint32_t i = level.first_in_chain[chain];
    for (; i != Level::kNone && found + kPageBlocks <= kMaxHits; i = level.next_in_chain[i]) {
      const Block* sets[Width ? Width : kMaxColumns];
      for (size_t column = 0; column < columns; ++column) {
        sets[column] = bitsets + bitset_by_edge[all_edges[i * columns + column]];
      }
      const Candidate start = Candidate::of(i, page * kPageBlocks * kBlockWords);
      uint64_t blocks = level.blocks[i];
      // Counting, not testing `blocks`, lets the loop's end be known before that is loaded.
      for (size_t left = chain; left; --left, blocks &= blocks - 1) {
        const auto block = static_cast<size_t>(std::countr_zero(blocks));
        starts[found] = start.plus(block * kBlockWords);
        found += Path::intersect(sets, columns, block, hits[found]);
      }
    }
    level.first_in_chain[chain] = i;
    if (i != Level::kNone) break;
  }
  level.chain = chain;
  list_lanes<Width>(index, {hits, found}, starts, level);
  return chain <= kPageBlocks;
}

// Each pass takes one word from every lane, so its length is known when it starts.
bool collect(Level& level, Level& next) {
  size_t lanes = level.lanes, count = next.count;
  while (lanes && count < kChunk) {
    const size_t end = lanes;
    lanes -= std::min(lanes, kChunk - count);
    for (size_t i = lanes; i < end; ++i) {
      const uint64_t bits = level.lane_bits[i], rest = bits & (bits - 1);
      const Candidate start = level.lane_starts[i];
      next.candidates[count++] = start.plus(static_cast<size_t>(std::countr_zero(bits)));
      level.lane_bits[lanes] = rest;
      level.lane_starts[lanes] = start;
      lanes += rest != 0;
    }
  }
  level.lanes = lanes;
  next.count = count;
  return count == kChunk;
}

// Compilers turn this into the vectors that every machine of its kind has: SSE2 or NEON.
struct Portable {
  // ANDs one block of each set, and returns whether any word is left.
  static bool intersect(const Block* const* sets, size_t columns, size_t block, Block& fit) {
    Block all = sets[0][block];
    for (size_t column = 1; column < columns; ++column) {
      const Block& more = sets[column][block];
      for (size_t lane = 0; lane < kBlockLanes; ++lane) all.lanes[lane] &= more.lanes[lane];
    }
    fit = all;
    uint64_t any = 0;
    for (uint64_t lane : all.lanes) any |= lane;
    return any != 0;
  }

  template <size_t Width>
  static constexpr Stages kStages{place<Width>, open<Portable, Width>, collect};
};

#ifdef CPSOLVE_AVX2
// Only these functions, and what is inlined into them, may hold AVX2 instructions.
struct Avx2 {
  CPSOLVE_AVX2 static bool intersect(const Block* const* sets, size_t columns, size_t block,
                                     Block& fit) {
    __m256i any = _mm256_setzero_si256();
    for (size_t part = 0; part < sizeof(Block) / sizeof(__m256i); ++part) {
      __m256i all = _mm256_set1_epi8(-1);
      for (size_t column = 0; column < columns; ++column) {
        all &= reinterpret_cast<const __m256i*>(sets[column] + block)[part];
      }
      reinterpret_cast<__m256i*>(&fit)[part] = all;
      any |= all;
    }
    return !_mm256_testz_si256(any, any);
  }

  template <auto Loop, class Result, class... Arguments>
  CPSOLVE_AVX2 static Result compiled(Arguments... arguments) {
    return Loop(arguments...);
  }

  template <size_t Width>
  static constexpr Stages kStages{compiled<place<Width>>, compiled<open<Avx2, Width>>,
                                  compiled<collect>};
};
#endif

template <class Path, size_t Width = kMaxUnrolledWidth>
Stages unrolled_for(size_t columns) {
  if constexpr (Width == 0) {
    return Path::template kStages<0>;
  } else {
    return columns == Width ? Path::template kStages<Width>
                            : unrolled_for<Path, Width - 1>(columns);
  }
}

}  // namespace

std::vector<std::string> vector_paths() {
  std::vector<std::string> paths;
#ifdef CPSOLVE_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2")) {
    paths.push_back("avx2");
  }
#endif
  paths.push_back("portable");
  return paths;
}

Stages stages_for(const std::string& path, size_t columns) {
  const auto paths = vector_paths();
  if (std::ranges::find(paths, path) == paths.end()) {
    throw std::invalid_argument("this machine has no vector path named " + path);
  }
#ifdef CPSOLVE_AVX2
  if (path == "avx2") return unrolled_for<Avx2>(columns);
#endif
  return unrolled_for<Portable>(columns);
}

}  // namespace cpsolve
