// Partitioned hash counting.
//
// The entropy of the feedback to a first guess. cpsolve/kernels/_squareword.pyi documents it.
//
// Sorting every grid's feedback in numpy takes over twice as long. Grids whose first rows answer
// differently cannot share a group, so each such part is counted in a hash table that fits the
// cache.
// Invariant: two grids share a group just when their feedback is the same.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace nb = nanobind;

namespace cpsolve {
namespace {

constexpr size_t kRows = 5;
constexpr int kResponseBits = 10;
// A table entry is the responses of four rows, above a count.
constexpr int kCountBits = 64 - (kRows - 1) * kResponseBits;
constexpr uint64_t kCountMask = (uint64_t{1} << kCountBits) - 1;
constexpr uint64_t kFibonacciHash = 0x9e3779b97f4a7c15;

using GridArray = nb::ndarray<const uint32_t, nb::shape<-1, kRows>, nb::c_contig, nb::device::cpu>;
using Responses = nb::ndarray<const uint16_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// The sum of n log n over the groups of equal keys. `growth[n]` is what one more adds to a group of
// n.
double sum_over_groups(std::span<const uint64_t> keys, std::span<const double> growth,
                       std::vector<uint64_t>& table) {
  const size_t capacity = std::bit_ceil(3 * keys.size());
  const int shift = 64 - std::countr_zero(capacity);
  table.assign(capacity, 0);
  double sum = 0;
  for (uint64_t key : keys) {
    size_t place = key * kFibonacciHash >> shift;
    // One test, not two, since a new key and a repeated one are too evenly mixed to predict.
    while (std::min(table[place], table[place] >> kCountBits ^ key)) {
      place = (place + 1) & (capacity - 1);
    }
    sum += growth[table[place] & kCountMask];
    table[place] = (table[place] | key << kCountBits) + 1;
  }
  return sum;
}

double n_log_n(size_t n) { return n ? n * std::log2(n) : 0; }

class Grids {
 public:
  Grids(const GridArray& grids, size_t words) : by_first_row_(words) {
    if (grids.shape(0) > kCountMask) throw nb::value_error("too many grids");
    for (size_t grid = 0; grid < grids.shape(0); ++grid) {
      const uint32_t* rows = grids.data() + grid * kRows;
      if (*std::max_element(rows, rows + kRows) >= words) throw nb::value_error("no such word");
      by_first_row_[rows[0]].push_back({rows[1], rows[2], rows[3], rows[4]});
      growth_.push_back(n_log_n(grid + 1) - n_log_n(grid));
    }
  }

  double entropy(const Responses& responses) const {
    if (responses.size() != by_first_row_.size()) throw nb::value_error("one response a word");
    const uint16_t* response = responses.data();
    std::vector<std::vector<uint32_t>> parts(1 << kResponseBits);
    for (uint32_t word = 0; word < responses.size(); ++word) {
      parts.at(response[word]).push_back(word);
    }
    std::vector<uint64_t> keys, table;
    double sum = 0;
    for (const auto& first_rows : parts) {
      size_t count = 0;
      for (uint32_t word : first_rows) count += by_first_row_[word].size();
      if (count == 0) continue;
      if (keys.size() < count) keys.resize(count);
      uint64_t* next = keys.data();
      for (uint32_t word : first_rows) {
        for (const auto& rest : by_first_row_[word]) {
          uint64_t key = 0;
          for (uint32_t row : rest) key = key << kResponseBits | response[row];
          *next++ = key;
        }
      }
      sum += sum_over_groups({keys.data(), count}, growth_, table);
    }
    return (n_log_n(growth_.size()) - sum) / growth_.size();
  }

 private:
  std::vector<std::vector<std::array<uint32_t, kRows - 1>>> by_first_row_;
  std::vector<double> growth_;
};

}  // namespace
}  // namespace cpsolve

NB_MODULE(_squareword, module) {
  nb::class_<cpsolve::Grids>(module, "Grids")
      .def(nb::init<const cpsolve::GridArray&, size_t>())
      .def("entropy", &cpsolve::Grids::entropy, nb::call_guard<nb::gil_scoped_release>());
}
