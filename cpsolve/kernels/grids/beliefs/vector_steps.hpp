// The steps on one vector of words, from which the passes are made, for each instruction set.
#pragma once

#include <array>

#include "grids/beliefs/word_list.hpp"
#include "grids/join/paths.hpp"

namespace cpsolve::beliefs {

// Left as a loop, this becomes vector instructions. Unrolled, it often does not.
template <size_t Count = kLanes, class Visit>
void for_each_lane(Visit&& visit) {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#pragma GCC unroll 1
#endif
  for (size_t lane = 0; lane < Count; ++lane) visit(lane);
}

constexpr auto kAdd = [](auto one, auto other) { return one + other; };
constexpr auto kGreater = [](float one, float other) { return one > other ? one : other; };

// Combines `term(i)` over whole vectors: lane by lane, and then the lanes by halves.
template <class Combine, class Term>
auto reduce(size_t count, Combine combine, Term&& term) {
  decltype(term(0)) lanes[kLanes] = {};
  for (size_t i = 0; i < count; i += kLanes) {
    for_each_lane([&](size_t k) { lanes[k] = combine(lanes[k], term(i + k)); });
  }
  for_each_lane<8>([&](size_t k) { lanes[k] = combine(lanes[k], lanes[k + 8]); });
  for_each_lane<4>([&](size_t k) { lanes[k] = combine(lanes[k], lanes[k + 4]); });
  return combine(combine(lanes[0], lanes[2]), combine(lanes[1], lanes[3]));
}

struct PortableSteps {
  using Target = Portable;

  // Multiplies weights by those of the words' letters.
  static void look_up(const uint32_t* letters, uint32_t shift, uint32_t mask, const float* table,
                      float* __restrict weights) {
    for (size_t k = 0; k < kLanes; ++k) weights[k] *= table[letters[k] >> shift & mask];
  }
  static void look_up_small(const uint32_t* letters, uint32_t shift, const float* table,
                            float* weights) {
    look_up(letters, shift, Alphabet::kSmall - 1, table, weights);
  }

  static uint32_t above(const float* weights, float least) {
    uint32_t lanes = 0;
    for (size_t k = 0; k < kLanes; ++k) lanes |= uint32_t{weights[k] > least} << k;
    return lanes;
  }

  // Copies the entries in some lanes, end to end. It may write a whole vector.
  static void compress(uint32_t lanes, const float* from, float* to) {
    for_each_bit(lanes, [&](uint32_t k) { std::memmove(to++, from + k, sizeof(float)); });
  }
};

#ifdef CPSOLVE_AVX2
struct Avx2Steps : PortableSteps {
  using Target = Avx2;

  CPSOLVE_AVX2 static void look_up_small(const uint32_t* letters, uint32_t shift,
                                         const float* table, float* weights) {
    for (size_t k = 0; k < kLanes; k += 8) {
      const __m256i letter =
          _mm256_srlv_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i_u*>(letters + k)),
                            _mm256_set1_epi32(static_cast<int>(shift)));
      __m256 quarters[4];
      for (size_t i = 0; i < 4; ++i)
        quarters[i] = _mm256_permutevar8x32_ps(_mm256_loadu_ps(table + 8 * i), letter);
      const __m256 has_8 = _mm256_castsi256_ps(_mm256_slli_epi32(letter, 28)),
                   has_16 = _mm256_castsi256_ps(_mm256_slli_epi32(letter, 27));
      const __m256 found =
          _mm256_blendv_ps(_mm256_blendv_ps(quarters[0], quarters[1], has_8),
                           _mm256_blendv_ps(quarters[2], quarters[3], has_8), has_16);
      _mm256_storeu_ps(weights + k, _mm256_loadu_ps(weights + k) * found);
    }
  }

  CPSOLVE_AVX2 static uint32_t above(const float* weights, float least) {
    uint32_t lanes = 0;
    for (size_t k = 0; k < kLanes; k += 8) {
      const __m256 is_above =
          _mm256_cmp_ps(_mm256_loadu_ps(weights + k), _mm256_set1_ps(least), _CMP_GT_OQ);
      lanes |= static_cast<uint32_t>(_mm256_movemask_ps(is_above)) << k;
    }
    return lanes;
  }

  CPSOLVE_AVX2 static void compress(uint32_t lanes, const float* from, float* to) {
    static constexpr auto kOrders = [] {
      std::array<std::array<uint8_t, 8>, 256> orders{};
      for (uint32_t set = 0; set < 256; ++set) {
        for (uint8_t lane = 0, place = 0; lane < 8; ++lane) {
          if (set >> lane & 1) orders[set][place++] = lane;
        }
      }
      return orders;
    }();
    for (size_t k = 0; k < kLanes; k += 8) {
      const uint32_t half = lanes >> k & 255;
      const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(kOrders[half].data()));
      _mm256_storeu_ps(to, _mm256_permutevar8x32_ps(_mm256_loadu_ps(from + k), order));
      to += std::popcount(half);
    }
  }
};

struct Avx512Steps : PortableSteps {
  using Target = Avx512;

  CPSOLVE_AVX512 static void look_up_small(const uint32_t* letters, uint32_t shift,
                                           const float* table, float* weights) {
    const __m512i letter = _mm512_maskz_srlv_epi32(0xFFFF, _mm512_loadu_si512(letters),
                                                   _mm512_set1_epi32(static_cast<int>(shift)));
    const __m512 found =
        _mm512_permutex2var_ps(_mm512_loadu_ps(table), letter, _mm512_loadu_ps(table + kLanes));
    _mm512_storeu_ps(weights, _mm512_loadu_ps(weights) * found);
  }

  CPSOLVE_AVX512 static uint32_t above(const float* weights, float least) {
    return _mm512_cmp_ps_mask(_mm512_loadu_ps(weights), _mm512_set1_ps(least), _CMP_GT_OQ);
  }

  CPSOLVE_AVX512 static void compress(uint32_t lanes, const float* from, float* to) {
    _mm512_storeu_ps(
        to, _mm512_maskz_compress_ps(static_cast<__mmask16>(lanes), _mm512_loadu_ps(from)));
  }
};
#endif

}  // namespace cpsolve::beliefs
