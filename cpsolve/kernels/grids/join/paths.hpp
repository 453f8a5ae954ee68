// Vector paths: the few operations that differ by instruction set.
//
// Invariant: every path gives the same results in the same order. Only functions marked for an
// instruction set, and what is inlined into them, may hold its instructions.
#pragma once

#include "grids/join/stages.hpp"

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#define CPSOLVE_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt"), flatten))
#define CPSOLVE_AVX512                                                                           \
  __attribute__((                                                                                \
      target(                                                                                    \
          "avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vpopcntdq"), \
      flatten))
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#include <arm_neon.h>
#define CPSOLVE_NEON  // every such processor has it, so no function needs a mark
#endif

namespace cpsolve {

struct Portable {
  static constexpr Layout kLayout = Layout::kBitsets;

  // The words of a block whose letter in each plane is in the set beside it.
  template <class Sets>
  static uint64_t scan(const Plane* planes, Sets&& sets, size_t count) {
    uint64_t fit = ~uint64_t{0};
    for (size_t k = 0; k < count; ++k) {
      for_each_bit(
          fit, [&](uint32_t place) { fit ^= (~sets(k) >> planes[k].letters[place] & 1) << place; });
    }
    return fit;
  }

  static void add_letters(const uint32_t* bases, const uint8_t* letters, uint32_t* sums) {
    for (size_t k = 0; k < kSlack; ++k) sums[k] = bases[k] + letters[k];
  }

  // Appends the pages of the summaries' AND, which follow the key in each record.
  static void intersect(const uint64_t* const* records, size_t count, size_t pages, Item start,
                        uint64_t* bits, Item* starts) {
    for (size_t page = 0; page < pages; ++page) {
      uint64_t all = records[0][1 + page];
      for (size_t k = 1; k < count; ++k) all &= records[k][1 + page];
      bits[page] = all;
      starts[page] = {start.bits + 64 * page};
    }
  }

  // Drops the empty sets from `first` on.
  static void squeeze(ItemSets& sets, size_t first) {
    uint64_t* bits = sets.bits.data();
    Item* starts = sets.starts.data();
    size_t kept = first;
    for (size_t i = first, end = sets.count; i < end; ++i) {
      starts[kept] = starts[i];
      kept += (bits[kept] = bits[i]) != 0;
    }
    sets.count = kept;
  }

  // Takes one item from each set from `first` on, and drops those that this empties.
  static void take_lowest(ItemSets& sets, size_t first, Item* taken) {
    uint64_t* bits = sets.bits.data();
    Item* starts = sets.starts.data();
    size_t kept = first;
    for (size_t i = first, end = sets.count; i < end; ++i) {
      const uint64_t set = bits[i];
      const Item start = starts[kept] = starts[i];
      *taken++ = {start.bits + static_cast<uint64_t>(std::countr_zero(set))};
      kept += (bits[kept] = set & (set - 1)) != 0;
    }
    sets.count = kept;
  }

  template <auto Loop, class... Arguments>
  static void compiled(Arguments... arguments) {
    Loop(arguments...);
  }
};

#ifdef CPSOLVE_NEON
// A vector holds only two sets, which is too few to gain on the portable way of dropping them.
struct Neon : Portable {
  static constexpr Layout kLayout = Layout::kShuffled;

  // A table look-up fetches each letter's byte of the key, in which the letter marks its own bit.
  template <class Sets>
  static uint64_t scan(const Plane* planes, Sets&& sets, size_t count) {
    uint8x16_t missing[4] = {};
    for (size_t k = 0; k < count; ++k) {
      const uint8x16_t set = vreinterpretq_u8_u64(vdupq_n_u64(sets(k)));
      for (size_t quarter = 0; quarter < 4; ++quarter) {
        const uint8x16_t letters = vld1q_u8(planes[k].letters + 16 * quarter);
        missing[quarter] |= vqtbl1q_u8(set, letters & vdupq_n_u8(7)) & letters;
      }
    }
    // Each word that fits keeps its own bit, and adding neighbours thrice gathers eight to a byte.
    const uint8x16_t own_bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    const auto fit = [&](size_t quarter) { return vceqzq_u8(missing[quarter]) & own_bits; };
    const uint8x16_t fours = vpaddq_u8(vpaddq_u8(fit(0), fit(1)), vpaddq_u8(fit(2), fit(3)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
  }

  static void add_letters(const uint32_t* bases, const uint8_t* letters, uint32_t* sums) {
    const uint16x8_t wide = vmovl_u8(vld1_u8(letters));
    vst1q_u32(sums, vaddw_u16(vld1q_u32(bases), vget_low_u16(wide)));
    vst1q_u32(sums + 4, vaddw_high_u16(vld1q_u32(bases + 4), wide));
  }

  static void intersect(const uint64_t* const* records, size_t count, size_t pages, Item start,
                        uint64_t* bits, Item* starts) {
    for (size_t page = 0; page < pages; page += 2) {
      uint64x2_t all = vld1q_u64(records[0] + 1 + page);
      for (size_t k = 1; k < count; ++k) all &= vld1q_u64(records[k] + 1 + page);
      vst1q_u64(bits + page, all);
      starts[page] = {start.bits + 64 * page};
      starts[page + 1] = {start.bits + 64 * (page + 1)};
    }
  }
};
#endif

#ifdef CPSOLVE_AVX2
struct Avx2 : Portable {
  static constexpr Layout kLayout = Layout::kShuffled;

  // A shuffle fetches each letter's byte of the key, in which the letter itself marks its bit.
  template <class Sets>
  CPSOLVE_AVX2 static uint64_t scan(const Plane* planes, Sets&& sets, size_t count) {
    __m256i missing[2] = {};
    for (size_t k = 0; k < count; ++k) {
      const __m256i set = _mm256_set1_epi64x(static_cast<int64_t>(sets(k)));
      const auto* halves = reinterpret_cast<const __m256i*>(planes + k);
      for (size_t half = 0; half < 2; ++half) {
        __m256i letters = halves[half];
        // Otherwise GCC loads the letters for each use, and loads are what limits this loop.
        asm("" : "+x"(letters));
        missing[half] |= _mm256_shuffle_epi8(set, letters) & letters;
        // Otherwise GCC puts off every OR to the end, and runs out of registers.
        asm("" : "+x"(missing[half]));
      }
    }
    uint64_t fit = 0;
    for (size_t half = 0; half < 2; ++half) {
      const int bits = _mm256_movemask_epi8(_mm256_cmpeq_epi8(missing[half], __m256i{}));
      fit |= uint64_t{static_cast<uint32_t>(bits)} << 32 * half;
    }
    return fit;
  }

  CPSOLVE_AVX2 static void add_letters(const uint32_t* bases, const uint8_t* letters,
                                       uint32_t* sums) {
    const __m256i wide = _mm256_cvtepu8_epi32(_mm_loadu_si64(letters));
    store(sums, _mm256_add_epi32(load(bases), wide));
  }

  CPSOLVE_AVX2 static void intersect(const uint64_t* const* records, size_t count, size_t pages,
                                     Item start, uint64_t* bits, Item* starts) {
    __m256i start_of =
        _mm256_set1_epi64x(static_cast<int64_t>(start.bits)) + _mm256_setr_epi64x(0, 64, 128, 192);
    size_t page = 0;
    do {
      __m256i all = load(records[0] + 1 + page);
      for (size_t k = 1; k < count; ++k) all &= load(records[k] + 1 + page);
      store(bits + page, all);
      store(starts + page, start_of);
      start_of += _mm256_set1_epi64x(256);
    } while ((page += 4) < pages);
  }

  CPSOLVE_AVX2 static void squeeze(ItemSets& sets, size_t first) {
    sift<false>(sets, first, nullptr);
  }

  CPSOLVE_AVX2 static void take_lowest(ItemSets& sets, size_t first, Item* taken) {
    sift<true>(sets, first, taken);
  }

  template <auto Loop, class... Arguments>
  CPSOLVE_AVX2 static void compiled(Arguments... arguments) {
    Loop(arguments...);
  }

 private:
  CPSOLVE_AVX2 static __m256i load(const void* from) {
    return _mm256_loadu_si256(static_cast<const __m256i_u*>(from));
  }
  CPSOLVE_AVX2 static void store(void* to, __m256i value) {
    _mm256_storeu_si256(static_cast<__m256i_u*>(to), value);
  }

  CPSOLVE_AVX2 static __m256i count_bits(__m256i words) {
    const __m256i in_nibble =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i nibble = _mm256_set1_epi8(15);
    const __m256i low = _mm256_shuffle_epi8(in_nibble, words & nibble),
                  high = _mm256_shuffle_epi8(in_nibble, _mm256_srli_epi64(words, 4) & nibble);
    return _mm256_sad_epu8(_mm256_add_epi8(low, high), __m256i{});
  }

  template <bool Takes>
  CPSOLVE_AVX2 static void sift(ItemSets& sets, size_t first, Item* taken) {
    // For each pattern of empty sets among four, the order of half-words that packs the others.
    static constexpr auto kPacking = [] {
      std::array<std::array<uint32_t, 8>, 16> orders{};
      for (uint32_t empty = 0; empty < 16; ++empty) {
        for (uint32_t from = 0, to = 0; from < 8; ++from) {
          if (!(empty >> from / 2 & 1)) orders[empty][to++] = from;
        }
      }
      return orders;
    }();
    uint64_t* bits = sets.bits.data();
    Item* starts = sets.starts.data();
    std::fill_n(bits + sets.count, 4, 0);
    size_t kept = first;
    for (size_t i = first, end = sets.count; i < end; i += 4) {
      __m256i set = load(bits + i);
      const __m256i start = load(starts + i);
      if constexpr (Takes) {
        const __m256i below = _mm256_sub_epi64(set, _mm256_set1_epi64x(1));
        store(taken + i - first, _mm256_add_epi64(start, count_bits(below & ~set)));
        set &= below;
      }
      const auto empty = static_cast<uint32_t>(
          _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(set, __m256i{}))));
      const __m256i order = load(kPacking[empty].data());
      store(bits + kept, _mm256_permutevar8x32_epi32(set, order));
      store(starts + kept, _mm256_permutevar8x32_epi32(start, order));
      kept += 4 - static_cast<size_t>(std::popcount(empty));
    }
    sets.count = kept;
  }
};

struct Avx512 : Avx2 {
  static constexpr Layout kLayout = Layout::kLetters;

  // Each letter shifts the set by itself, which brings its own bit to the bottom of its byte.
  template <class Sets>
  CPSOLVE_AVX512 static uint64_t scan(const Plane* planes, Sets&& sets, size_t count) {
    __m512i fit = _mm512_set1_epi8(1);
    for (size_t k = 0; k < count; ++k) {
      const __m512i set = _mm512_set1_epi64(static_cast<int64_t>(sets(k)));
      fit &= _mm512_maskz_multishift_epi64_epi8(~__mmask64{0}, _mm512_load_si512(planes + k), set);
    }
    return _mm512_test_epi8_mask(fit, fit);
  }

  CPSOLVE_AVX512 static void squeeze(ItemSets& sets, size_t first) {
    sift<false>(sets, first, nullptr);
  }

  CPSOLVE_AVX512 static void take_lowest(ItemSets& sets, size_t first, Item* taken) {
    sift<true>(sets, first, taken);
  }

  template <auto Loop, class... Arguments>
  CPSOLVE_AVX512 static void compiled(Arguments... arguments) {
    Loop(arguments...);
  }

 private:
  template <bool Takes>
  CPSOLVE_AVX512 static void sift(ItemSets& sets, size_t first, Item* taken) {
    uint64_t* bits = sets.bits.data();
    Item* starts = sets.starts.data();
    size_t kept = first;
    for (size_t i = first, end = sets.count; i < end; i += 8) {
      __m512i set = _mm512_loadu_si512(bits + i);
      const __m512i start = _mm512_loadu_si512(starts + i);
      if constexpr (Takes) {
        const __m512i below = _mm512_sub_epi64(set, _mm512_set1_epi64(1));
        _mm512_storeu_si512(taken + i - first,
                            _mm512_add_epi64(start, _mm512_popcnt_epi64(below & ~set)));
        set &= below;
      }
      const auto in_list = static_cast<__mmask8>(lowest_bits(std::min<size_t>(end - i, 8)));
      const __mmask8 left = _mm512_mask_test_epi64_mask(in_list, set, set);
      _mm512_storeu_si512(bits + kept, _mm512_maskz_compress_epi64(left, set));
      _mm512_storeu_si512(starts + kept, _mm512_maskz_compress_epi64(left, start));
      kept += static_cast<size_t>(std::popcount(left));
    }
    sets.count = kept;
  }
};
#endif

}  // namespace cpsolve
