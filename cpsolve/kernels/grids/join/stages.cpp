#include "grids/join/stages.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "grids/join/paths.hpp"

namespace cpsolve {
namespace {

// The loops are unrolled for the usual numbers of crossings. A width of 0 stands for any other.
constexpr size_t kMaxUnrolledWidth = 10;

// Some blocks of a summary, from any one on.
uint64_t window(const uint64_t* summary, size_t first) {
  if constexpr (std::endian::native == std::endian::little) {
    uint64_t bits;
    std::memcpy(&bits, reinterpret_cast<const char*>(summary) + first / 8, sizeof bits);
    return bits >> first % 8;
  } else {
    return summary[first / 64] >> first % 64 | summary[first / 64 + 1] << 1 << (63 - first % 64);
  }
}

// Each load here depends on the one before. Short loops, one for each, let many be under way at
// once.
template <class Path, size_t Strands, bool IsRanged>
void follow(const Edges& edges, const Step& step, size_t strands, uint32_t stride, Level& level) {
  constexpr size_t kWhole = (Strands + kSlack - 1) / kSlack * kSlack;
  const size_t count = level.candidates.count, live = step.live;
  const uint32_t* all_bases = level.bases.data();
  const uint8_t* all_letters = step.read.data();
  uint32_t* records = level.records.data();
  for (size_t i = 0; i < count; ++i) {
    const Item candidate = level.candidates.items[i];
    const uint32_t* __restrict bases = all_bases + candidate.parent() * live;
    const uint8_t* __restrict letters = all_letters + candidate.number() * live;
    uint32_t* __restrict followed = records + i * strands;
    if constexpr (Strands == 0) {
      for (size_t k = 0; k < strands; ++k) followed[k] = bases[k] + letters[k];
    } else {
      for (size_t k = 0; k < kWhole; k += kSlack)
        Path::add_letters(bases + k, letters + k, followed + k);
    }
  }
  const uint32_t* labels = edges.label.data();
  for (size_t i = 0; i < count; ++i, records += strands) {
    for (size_t k = 0; k < strands; ++k)
      records[k] = labels[records[k]] * (IsRanged && k + 1 == strands ? 1 : stride);
  }
}

template <class Path, size_t Width, bool IsRanged>
void place(const Edges& edges, const Step& step, const Step& next, Level& level) {
  const size_t width = Width ? Width : next.crossings.size(), strands = width + IsRanged;
  const size_t count = level.candidates.count, pages = next.pages;
  follow<Path, Width ? Width + IsRanged : 0, IsRanged>(edges, step, strands,
                                                       static_cast<uint32_t>(1 + pages), level);
  const uint32_t* offsets = level.records.data();
  const Range* ranges = next.ranges.data();
  const Range everything{0, static_cast<uint32_t>(next.present.size()), 0};
  uint64_t* bits = level.blocks.bits.data();
  Item* starts = level.blocks.starts.data();
  const uint64_t *tables[Width ? Width : kMaxCrossings], *records[Width ? Width : kMaxCrossings];
  for (size_t k = 0; k < width; ++k) tables[k] = next.crossings[k].records.data();
  uint64_t* keys = level.keys.data();
  size_t sets = 0;
  if (!IsRanged && width && pages) {
    const size_t scanned = next.scanned, place_of_last = next.place_of_last;
    for (size_t i = 0; i < count; ++i, offsets += strands, sets += pages, keys += scanned) {
      for (size_t k = 0; k < width; ++k) records[k] = tables[k] + offsets[k];
      for (size_t k = 0; k + 1 < width; ++k) keys[k] = records[k][0];
      keys[place_of_last] = records[width - 1][0];
      Path::intersect(records, width, pages, Item::of(i, 0), bits + sets, starts + sets);
    }
  } else {
    for (size_t i = 0; i < count; ++i, offsets += strands) {
      const Range range = IsRanged ? ranges[offsets[width]] : everything;
      for (size_t k = 0; k < width; ++k) keys[i * width + k] = tables[k][offsets[k]];
      size_t done = 0;
      do {
        uint64_t blocks = bit_of(std::min<size_t>(range.blocks - done, kWindowBlocks)) - 1;
        for (size_t k = 0; pages && k < width; ++k)
          blocks &= window(tables[k] + offsets[k] + 1, range.first_block + done);
        bits[sets] = blocks;
        starts[sets++] = Item::of(i, range.first_block + done);
      } while ((done += kWindowBlocks) < range.blocks);
    }
  }
  level.blocks.count = sets;
  Path::squeeze(level.blocks, 0);
}

template <class Path, size_t Width, bool IsRanged, bool IsStored>
void open(const Step& next, Level& level) {
  const size_t width = Width ? Width : next.scanned;
  const size_t first = level.words.count, count = level.opening.count;
  const uint32_t* all_offsets = level.records.data();
  const uint64_t* present = next.present.data();
  const uint64_t* bitsets = next.bitsets.data();
  const Range* ranges = next.ranges.data();
  const Plane* planes = next.planes.data();
  uint64_t* bits = level.words.bits.data() + first;
  Item* starts = level.words.starts.data() + first;
  const uint64_t* keys = level.keys.data();
  for (size_t i = 0; i < count; ++i) {
    const Item item = level.opening.items[i];
    const size_t block = item.number();
    const uint32_t* offsets = all_offsets + item.parent() * (width + IsRanged);
    const auto key = [&](size_t k) { return keys[item.parent() * width + k]; };
    uint64_t fit = present[block];
    if constexpr (IsRanged) fit &= ranges[offsets[width]].words;
    if constexpr (IsStored) {
      for (size_t k = 0; k < width; ++k) fit &= bitsets[key(k) + block];
    } else {
      fit &= Path::scan(planes + block * width, key, width);
    }
    bits[i] = fit;
    starts[i] = {item.bits + block * (kBlockWords - 1)};
  }
  level.opening.count = 0;
  level.words.count += count;
  Path::squeeze(level.words, first);
}

// With a width, that many strands read a letter, and each keeps its place in the list.
template <uint32_t Width>
void hand_on(const Edges& edges, const Step& step, const Step& next, Level& level, Level& below) {
  const size_t reading = Width ? Width : next.reading.size();
  const size_t live = step.live, live_below = next.live;
  const uint32_t *onward = edges.onward.data(), *all_bases = level.bases.data();
  const uint8_t* all_letters = step.read.data();
  const std::span waiting(next.waiting);
  uint32_t* all_ready = below.bases.data();
  const Item* words = level.words.starts.data();
  const bool takes_all = level.words.count >= level.candidates.count;
  for (size_t i = 0, end = std::min(level.words.count, level.candidates.count); i < end; ++i) {
    const size_t place = takes_all ? i : words[i].parent();
    const Item candidate = level.candidates.items[place];
    const uint32_t* bases = all_bases + candidate.parent() * live;
    const uint8_t* letters = all_letters + candidate.number() * live;
    uint32_t* ready = all_ready + place * live_below;
    for (uint32_t k = 0; k < reading; ++k) {
      const auto [from, to] = Width ? Step::Move{k, k} : next.reading[k];
      ready[to] = onward[bases[from] + letters[from]];
    }
    for (const auto [from, to] : waiting) ready[to] = bases[from] + letters[from];
  }
}

// Each pass takes one item from every set, so its length is known when it starts.
template <class Path>
void spread(ItemSets& sets, Items& list) {
  while (sets.count && list.count < kChunk) {
    const size_t taken = std::min(sets.count, kChunk - list.count);
    Path::take_lowest(sets, sets.count - taken, list.items + list.count);
    list.count += taken;
  }
}

template <class Path, size_t Width, bool IsRanged>
Stages stages_of(const Step& next) {
  const auto stays = [](Step::Move move) { return move.from == move.to && move.to < Width; };
  const bool is_straight = next.reading.size() == Width && std::ranges::all_of(next.reading, stays);
  Stages stages{Path::template compiled<place<Path, Width, IsRanged>>,
                Path::template compiled<open<Path, Width, IsRanged, false>>,
                is_straight ? hand_on<Width> : hand_on<0>, Path::template compiled<spread<Path>>};
  if (next.layout == Layout::kBitsets) {
    stages.open = open<Portable, Width, IsRanged, true>;
  } else if (next.layout != Path::kLayout) {
    stages.open = open<Portable, Width, IsRanged, false>;
  }
  return stages;
}

template <class Path, size_t Width = kMaxUnrolledWidth>
Stages unrolled_to(size_t width, const Step& next) {
  if constexpr (Width > 0) {
    if (width != Width) return unrolled_to<Path, Width - 1>(width, next);
  }
  return next.ranges.empty() ? stages_of<Path, Width, false>(next)
                             : stages_of<Path, Width, true>(next);
}

template <class Path>
Stages unrolled_for(const Step& next) {
  Stages stages = unrolled_to<Path>(next.crossings.size(), next);
  stages.open = unrolled_to<Path>(next.scanned, next).open;
  return stages;
}

size_t most_sets_of_blocks(const Step* next) {
  if (!next) return 0;
  return next->ranges.empty() ? next->present.size() / kWindowBlocks + 1 : next->most_windows;
}

}  // namespace

Level::Level(const Step& step, const Step* next)
    : bases(kChunk * step.live + kSlack),
      records(next ? kChunk * (next->crossings.size() + 1) + kSlack : 0),
      keys(records.size()),
      blocks(kChunk * most_sets_of_blocks(next)),
      words(2 * kChunk) {
  for (size_t i = 0; i < kChunk; ++i) std::ranges::copy(step.starts, &bases[i * step.live]);
}

std::vector<std::string> vector_paths() {
  std::vector<std::string> paths{"portable"};
#ifdef CPSOLVE_AVX2
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2")) {
    return paths;
  }
  paths.insert(paths.begin(), "avx2");
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
      __builtin_cpu_supports("avx512vpopcntdq")) {
    paths.insert(paths.begin(), "avx512");
  }
#elif defined(CPSOLVE_NEON)
  paths.insert(paths.begin(), "neon");
#endif
  return paths;
}

Layout layout_for([[maybe_unused]] const std::string& path) {
#ifdef CPSOLVE_AVX2
  if (path == "avx512") return Avx512::kLayout;
  if (path == "avx2") return Avx2::kLayout;
#elif defined(CPSOLVE_NEON)
  if (path == "neon") return Neon::kLayout;
#endif
  return Portable::kLayout;
}

Stages stages_for(const std::string& path, const Step& next) {
  const auto paths = vector_paths();
  if (std::ranges::find(paths, path) == paths.end()) {
    throw std::invalid_argument("this machine has no vector path named " + path);
  }
  if (next.crossings.size() > kMaxCrossings) throw std::invalid_argument("too many crossings");
#ifdef CPSOLVE_AVX2
  if (path == "avx512") return unrolled_for<Avx512>(next);
  if (path == "avx2") return unrolled_for<Avx2>(next);
#elif defined(CPSOLVE_NEON)
  if (path == "neon") return unrolled_for<Neon>(next);
#endif
  return unrolled_for<Portable>(next);
}

}  // namespace cpsolve
