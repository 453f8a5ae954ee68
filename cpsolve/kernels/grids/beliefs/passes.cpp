#include "grids/beliefs/passes.hpp"

#include <cmath>

#include "grids/beliefs/tuning.hpp"
#include "grids/beliefs/vector_steps.hpp"

namespace cpsolve::beliefs {
namespace {

// 2 to a power from -126 to 127, within 0.02%. Unlike std::exp2, it is the same on every machine.
float power_of_two(float exponent) {
  const auto whole = static_cast<int32_t>(exponent + 127);
  const float part = exponent + 127 - static_cast<float>(whole);
  return std::bit_cast<float>(whole << 23) *
         (1 + part * (0.6951f + part * (0.2276f + part * 0.0773f)));
}

template <class Steps, bool IsSmall>
class PassesBy final : public Passes {
 public:
  explicit PassesBy(const Alphabet& alphabet) : alphabet_(alphabet) {}

  void heat(size_t count, const float* gains, float beta, float* weights) const override {
    compiled([&] {
      const float top = static_cast<float>(std::ilogb(kHeaviest)), slope = beta * 1.442695f;
      for (size_t i = 0, size = count; i < size; ++i)
        weights[i] = power_of_two(top + kGreater(slope * gains[i], -kWordWeightOctaves));
    });
  }

  size_t weigh(const WordList& list, std::span<const Position> positions,
               float* weights) const override {
    size_t count = 0;
    compiled([&] {
      const float* own = list.weights();
      const size_t pitch = static_cast<size_t>(list.letters(1) - list.letters(0));
      const uint32_t* first_letters = list.letters(0);
      for (size_t i = 0, size = list.size(); i < size; i += kLanes) {
        float product[kLanes];
        for_each_lane([&](size_t k) { product[k] = own[i + k]; });
        for (const Position& at : positions)
          look_up(first_letters + at.column * pitch + i, at, product);
        for_each_lane([&](size_t k) { weights[i + k] = product[k] > kLightest ? product[k] : 0; });
        count += count_bits(Steps::above(product, kLightest));
      }
    });
    return count;
  }

  void add_up(const WordList& list, std::span<const Position> positions,
              float* sums) const override {
    compiled([&] {
      const size_t size = list.size();
      std::copy_n(list.weights(), size, sums);
      std::fill_n(sums + size, kLanes, -INFINITY);
      float greatest[kLanes];
      std::fill_n(greatest, kLanes, -INFINITY);
      for (size_t i = 0; i < size; i += kLanes) {
        for (const Position& at : positions) {
          float term[kLanes];
          for_each_lane([&](size_t k) { term[k] = 1; });
          look_up(list.letters(at.column) + i, at, term);
          for_each_lane([&](size_t k) { sums[i + k] += term[k]; });
        }
        for_each_lane([&](size_t k) { greatest[k] = kGreater(greatest[k], sums[i + k]); });
      }
      const float top = std::ranges::max(greatest);
      for (size_t i = 0; i < size; ++i) sums[i] -= top;
    });
  }

  WordList keep(const WordList& list, size_t count, float* weights, float least) const override {
    WordList kept(count, list.letter_columns());
    compiled([&] {
      const float* from = list.weights();
      float* to = kept.weights();
      const size_t columns = list.columns();
      const auto from_pitch = static_cast<const float*>(list.column(1)) - from,
                 to_pitch = static_cast<float*>(kept.column(1)) - to;
      for (size_t i = 0, size = list.size(), done = 0; i < size; i += kLanes) {
        const uint32_t lanes = Steps::above(weights + i, least);
        for (size_t k = 0; k < columns; ++k)
          Steps::compress(lanes, from + k * from_pitch + i, to + k * to_pitch + done);
        Steps::compress(lanes, weights + i, weights + done);
        done += count_bits(lanes);
      }
      for (size_t k = 0; k < columns; ++k) kept.pad(k);
      std::fill_n(weights + count, kLanes, 0.f);
    });
    return kept;
  }

  size_t count_above(const float* weights, size_t count, float least) const override {
    size_t above = 0;
    compiled([&] {
      for (size_t i = 0; i < count; i += kLanes)
        above += count_bits(Steps::above(weights + i, least));
    });
    return above;
  }

  std::pair<float, float> normalize(float* weights, size_t count) const override {
    float sum = 0, squares = 0;
    compiled([&] {
      sum = reduce(count, kAdd, [&](size_t i) { return weights[i]; });
      const float scale = sum > 0 ? 1 / sum : 0;
      squares = reduce(count, kAdd, [&](size_t i) {
        const float share = weights[i] =
            weights[i] > 0 ? kGreater(weights[i] * scale, kLightest) : 0;
        const float counted = share > 1e-15f ? share : 0;  // a denormal square would be slow
        return counted * counted;
      });
    });
    return {sum, squares};
  }

  size_t find_above(const float* weights, size_t count, float least,
                    uint32_t* places) const override {
    uint32_t* next = places;
    compiled([&] {
      for (uint32_t i = 0; i < count; i += kLanes)
        for_each_bit(Steps::above(weights + i, least), [&](uint32_t k) { *next++ = i + k; });
    });
    return static_cast<size_t>(next - places);
  }

  void tally(const WordList& list, const float* weights,
             std::span<const Position> positions) const override {
    compiled([&] {
      const Position* next = positions.data();
      size_t left = positions.size();
      if (IsSmall && list.size() >= kWordsWorthPairing) {
        for (; left >= 2; left -= 2, ++next) tally_pair(list, weights, next[0], next[left - 1]);
      }
      for (; left > 5 || left == 3; left -= 3, next += 3) tally_some<3>(list, weights, next);
      if (left == 5) tally_some<5>(list, weights, next);
      if (left == 4) tally_some<4>(list, weights, next);
      if (left == 2) tally_some<2>(list, weights, next);
      if (left == 1) tally_some<1>(list, weights, next);
    });
  }

  float multiply(const float* one, const float* other, const float* allowed,
                 float* product) const override {
    float greatest = 0;
    compiled([&] {
      const auto raw = [&](size_t i) {
        const float both = one[i] * other[i];
        return allowed[i] > 0 ? both : 0;
      };
      greatest = reduce(stride(), kGreater, raw);
      const float scale = greatest > 0 ? 1 / greatest : 0;
      for_each_letter([&](size_t i) {
        const float scaled = raw(i) * scale;
        product[i] = scaled > 0 ? kGreater(scaled, kLeastLetterWeight) : 0;
      });
    });
    return greatest;
  }

  Change send(const Position& position, float damping, float* message) const override {
    Change change{};
    compiled([&] {
      const float* incoming = position.incoming;
      float* belief = position.belief;
      const auto old = [&](size_t i) { return message[i] * incoming[i]; };
      const float scale = 1 / reduce(stride(), kAdd, old);
      const float lost = scale * reduce(stride(), kAdd, [&](size_t i) {
                           const float was = old(i);
                           return belief[i] > 0 ? 0 : was;
                         });
      const float distance =
          reduce(stride(), kAdd, [&](size_t i) { return std::abs(belief[i] - old(i) * scale); });
      uint32_t letters = 0;
      for (size_t i = 0; i < stride(); i += kLanes)
        letters += count_bits(Steps::above(belief + i, 0));
      const float kept = lost > kMostLostWhenDamped || letters == 1 ? 0 : damping;
      change = {distance / 2 * (1 - kept), 1 - kept * lost, lost > 0, letters == 1};
      if (letters == 1) {
        for_each_letter([&](size_t i) { message[i] = belief[i] > 0 ? 1.f : 0.f; });
        change.overlap = reduce(stride(), kAdd, old);
      } else {
        for_each_letter([&](size_t i) {
          const float fresh = belief[i] / kGreater(incoming[i], kLeastLetterWeight);
          const float mixed = (1 - kept) * fresh + kept * scale * message[i];
          message[i] = belief[i] > 0 ? kGreater(mixed, kLeastLetterWeight) : 0;
        });
      }
      for_each_letter([&](size_t i) { belief[i] = 0; });
    });
    return change;
  }

 private:
  // Anything lighter counts as nothing, well before it would be a slow denormal number.
  static constexpr float kLightest = 0x1p-80f;
  // From here on, a table of pairs of letters saves more than it costs to clear and add up.
  static constexpr size_t kWordsWorthPairing = 400;

  template <class Loop>
  static void call(Loop* loop) {
    (*loop)();
  }
  template <class Loop>
  static void compiled(Loop loop) {
    Steps::Target::template compiled<call<Loop>>(&loop);
  }

  size_t stride() const { return IsSmall ? Alphabet::kSmall : alphabet_.stride; }
  uint32_t mask() const { return IsSmall ? Alphabet::kSmall - 1 : alphabet_.mask(); }

  void look_up(const uint32_t* letters, const Position& at, float* weights) const {
    if constexpr (IsSmall) {
      Steps::look_up_small(letters, at.shift, at.incoming, weights);
    } else {
      Steps::look_up(letters, at.shift, mask(), at.incoming, weights);
    }
  }

  // Each letter's work touches no other's.
  template <class Visit>
  void for_each_letter(Visit&& visit) const {
    for (size_t i = 0; i < stride(); i += kLanes) for_each_lane([&](size_t k) { visit(i + k); });
  }

  // Several positions at once, since each addition must wait for the last to the same letter.
  template <size_t Count>
  void tally_some(const WordList& list, const float* weights, const Position* positions) const {
    const uint32_t* letters[Count];
    uint32_t shifts[Count];
    float* beliefs[Count];
    for (size_t k = 0; k < Count; ++k) {
      letters[k] = list.letters(positions[k].column);
      shifts[k] = positions[k].shift;
      beliefs[k] = positions[k].belief;
    }
    const uint32_t letter_mask = mask();
    for (size_t i = 0, size = list.size(); i < size; ++i) {
      const float weight = weights[i];
      for (size_t k = 0; k < Count; ++k)
        beliefs[k][letters[k][i] >> shifts[k] & letter_mask] += weight;
    }
  }

  // One addition serves two positions, as in a trie of depth 2. They should be far apart, so that
  // neighbours in a sorted list do not wait for one entry of the table.
  void tally_pair(const WordList& list, const float* weights, const Position& one,
                  const Position& other) const {
    constexpr size_t kSide = Alphabet::kSmall, kChunk = 16 * kLanes;
    alignas(64) float table[kSide * kSide] = {};
    const uint32_t *firsts = list.letters(one.column), *seconds = list.letters(other.column);
    const uint32_t first_shift = one.shift, second_shift = other.shift;
    for (size_t start = 0, size = whole_vectors(list.size()); start < size; start += kChunk) {
      const size_t count = std::min(kChunk, size - start);
      uint32_t pairs[kChunk];
      for (size_t i = 0; i < count; i += kLanes) {
        for_each_lane([&](size_t k) {
          pairs[i + k] = (firsts[start + i + k] >> first_shift & mask()) * kSide +
                         (seconds[start + i + k] >> second_shift & mask());
        });
      }
      for (size_t i = 0; i < count; i += 4) {
        for (size_t k = 0; k < 4; ++k) table[pairs[i + k]] += weights[start + i + k];
      }
    }
    for (size_t letter = 0; letter < alphabet_.size; ++letter) {
      const float* row = table + letter * kSide;
      one.belief[letter] += reduce(kSide, kAdd, [&](size_t i) { return row[i]; });
      for_each_letter([&](size_t i) { other.belief[i] += row[i]; });
    }
  }

  Alphabet alphabet_;
};

template <class Steps>
std::unique_ptr<const Passes> passes_by(const Alphabet& alphabet) {
  if (alphabet.stride == Alphabet::kSmall) return std::make_unique<PassesBy<Steps, true>>(alphabet);
  return std::make_unique<PassesBy<Steps, false>>(alphabet);
}

}  // namespace

std::unique_ptr<const Passes> Passes::make(const Alphabet& alphabet,
                                           [[maybe_unused]] const std::string& path) {
#ifdef CPSOLVE_AVX2
  if (path == "avx512") return passes_by<Avx512Steps>(alphabet);
  if (path == "avx2") return passes_by<Avx2Steps>(alphabet);
#endif
  return passes_by<PortableSteps>(alphabet);
}

}  // namespace cpsolve::beliefs
