#include "grids/propagation/constraints.hpp"

#include <limits>

namespace cpsolve {
namespace {

// Once one member of a Distinct is fixed, keeps the others from becoming equal to it.
class DistinctMember final : public Propagator {
 public:
  DistinctMember(const Distinct& distinct, const Variables& member)
      : Propagator(member, false), distinct_(distinct), member_(member) {}

  bool propagate(State& state) override {
    if (!std::ranges::all_of(member_, [&](uint32_t v) { return state.is_fixed(v); })) return true;
    return std::ranges::all_of(distinct_.members, [&](const Variables& other) {
      return &other == &member_ || keep_apart(other, state);
    });
  }

 private:
  bool keep_apart(const Variables& other, State& state) const {
    size_t open = other.size();  // the one place at which the two can still differ
    for (size_t i = 0; i < other.size(); ++i) {
      if (!state.has(other[i], state.lowest(member_[i]))) return true;
      if (state.is_fixed(other[i])) continue;
      if (open != other.size()) return true;
      open = i;
    }
    if (open == other.size()) return false;
    const Value taken = state.lowest(member_[open]);
    return state.narrow(other[open], [&](Value value) { return value != taken; });
  }

  const Distinct& distinct_;
  const Variables& member_;
};

// Bounds the first place at which the two tuples may still differ.
class OrderPropagator final : public Propagator {
 public:
  explicit OrderPropagator(const Order& order)
      : Propagator(both_sides(order), false), order_(order) {}

  bool propagate(State& state) override {
    for (size_t i = 0; i < order_.smaller.size(); ++i) {
      const uint32_t smaller = order_.smaller[i], larger = order_.larger[i];
      if (smaller == larger) continue;
      const Value low = state.lowest(smaller), high = state.highest(larger);
      if (low > high) return false;
      state.narrow(smaller, [&](Value value) { return value <= high; });
      state.narrow(larger, [&](Value value) { return value >= low; });
      if (low < high) break;
    }
    return true;
  }

 private:
  static Variables both_sides(const Order& order) {
    Variables variables = order.smaller;
    variables.insert(variables.end(), order.larger.begin(), order.larger.end());
    return variables;
  }

  const Order& order_;
};

// Removes the values that put a sum out of bounds whatever the other variables do.
class SumPropagator final : public Propagator {
 public:
  explicit SumPropagator(const Sum& sum)
      : Propagator(sum.variables, false), sum_(sum), ranges_(sum.variables.size()) {}

  bool propagate(State& state) override {
    int64_t least = 0, most = 0;
    for (size_t i = 0; i < watched.size(); ++i) {
      Range& range = ranges_[i] = {};
      for_each_member(state.domain(watched[i]), [&](Value value) {
        range.least = std::min(range.least, sum_.weights[i][value]);
        range.most = std::max(range.most, sum_.weights[i][value]);
      });
      least += range.least;
      most += range.most;
    }
    if (least > sum_.high || most < sum_.low) return false;
    for (size_t i = 0; i < watched.size(); ++i) {
      const int64_t low = sum_.low - (most - ranges_[i].most);
      const int64_t high = sum_.high - (least - ranges_[i].least);
      if (low <= ranges_[i].least && ranges_[i].most <= high) continue;
      const auto in_bounds = [&](Value value) {
        return low <= sum_.weights[i][value] && sum_.weights[i][value] <= high;
      };
      if (!state.narrow(watched[i], in_bounds)) return false;
    }
    return true;
  }

 private:
  struct Range {
    int64_t least = std::numeric_limits<int64_t>::max();
    int64_t most = std::numeric_limits<int64_t>::min();
  };

  const Sum& sum_;
  std::vector<Range> ranges_;
};

}  // namespace

std::vector<std::unique_ptr<Propagator>> propagators_beside_tables(const Formula& formula) {
  std::vector<std::unique_ptr<Propagator>> propagators;
  for (const Distinct& distinct : formula.distincts) {
    for (const Variables& member : distinct.members) {
      propagators.push_back(std::make_unique<DistinctMember>(distinct, member));
    }
  }
  for (const Order& order : formula.orders) {
    propagators.push_back(std::make_unique<OrderPropagator>(order));
  }
  for (const Sum& sum : formula.sums) propagators.push_back(std::make_unique<SumPropagator>(sum));
  return propagators;
}

}  // namespace cpsolve
