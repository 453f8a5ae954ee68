// The primitives of cpsolve.problem.formula, as the kernels see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace cpsolve {

using Value = uint32_t;
using Variables = std::vector<uint32_t>;

// The rectangle and symmetric searches hold a set of letters in one machine word.
using LetterSet = uint64_t;
inline constexpr size_t kMaxLetters = 64;

// Tuples of one length, stored end to end.
struct Tuples {
  size_t arity = 0;
  size_t count = 0;
  std::vector<Value> values;

  std::span<const Value> operator[](size_t index) const {
    return {values.data() + index * arity, arity};
  }
};

// Slots that draw on the same words share them, and so share whatever is built from them.
using SharedTuples = std::shared_ptr<const Tuples>;

struct Table {
  Variables variables;
  SharedTuples rows;
};

struct Distinct {
  std::vector<Variables> members;
};

struct Order {
  Variables smaller;
  Variables larger;
};

struct Sum {
  Variables variables;
  std::vector<std::vector<int64_t>> weights;  // by place in `variables`, then by value
  int64_t low = 0;
  int64_t high = 0;
};

struct Formula {
  std::vector<uint32_t> sizes;  // of each variable's domain
  size_t letter_variables = 0;  // these come first, and make up a solution
  std::vector<Table> tables;
  std::vector<Distinct> distincts;
  std::vector<Order> orders;
  std::vector<Sum> sums;
};

}  // namespace cpsolve
