#include "grids/propagation/search.hpp"

#include <deque>
#include <limits>
#include <random>

#include "grids/propagation/constraints.hpp"

namespace cpsolve {
namespace {

// Each start is allowed half as many failures again as the last. Past the most, the problem
// probably has no solution, and one uninterrupted search is the quickest proof of that.
constexpr uint64_t kFirstStartFailures = 50;
constexpr uint64_t kMostStartFailures = 30'000;
constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

// A seed, or a restart, scales each value's promise by a random factor of up to this.
constexpr double kNoise = 8;

}  // namespace

class GeneralSearch::Walk {
 public:
  Walk(const GeneralSearch& search, Reporter& reporter)
      : formula_(search.formula_),
        reporter_(reporter),
        state_(formula_.sizes),
        propagators_(propagators_beside_tables(formula_)),
        watchers_(formula_.sizes.size()),
        tables_(formula_.sizes.size()),
        failures_(formula_.sizes.size(), 1),
        solution_(formula_.letter_variables),
        random_(search.seed_),
        is_noisy_(search.seed_ != 0) {
    for (size_t i = 0; i < formula_.tables.size(); ++i) {
      auto table = std::make_unique<TablePropagator>(formula_.tables[i],
                                                     *search.supports_by_table_[i], state_);
      for (size_t position = 0; position < table->watched.size(); ++position) {
        tables_[table->watched[position]].emplace_back(table.get(), position);
      }
      propagators_.push_back(std::move(table));
    }
    for (const auto& propagator : propagators_) {
      for (uint32_t variable : propagator->watched) watchers_[variable].push_back(propagator.get());
      enqueue(*propagator);
    }
    for (const Sum& sum : formula_.sums) {
      for (uint32_t variable : sum.variables) {
        if (variable >= formula_.letter_variables && formula_.sizes[variable] == 2) {
          flags_.push_back(variable);
        }
      }
    }
    if (flags_.size() > 32) flags_.clear();  // their combinations would outnumber the fills
  }

  void run(const Variables& variables, const Tuples& assignments, bool restart) {
    if (!propagate()) return;
    const size_t root = state_.mark();
    for (size_t i = 0; i < assignments.count; ++i, state_.undo(root)) {
      bool possible = true;
      for (size_t k = 0; possible && k < variables.size(); ++k) {
        possible = assign(variables[k], assignments[i][k]);
      }
      if (!possible || !propagate()) continue;
      is_hunting_ = restart && i == 0;
      for (uint64_t allowed = kFirstStartFailures;; allowed += allowed / 2) {
        is_hunting_ &= allowed <= kMostStartFailures;
        failures_left_ = is_hunting_ ? allowed : kUnlimited;
        if (search()) break;
        is_noisy_ = true;
      }
    }
  }

 private:
  static constexpr uint32_t kAllFixed = ~uint32_t{0};

  void enqueue(Propagator& propagator) {
    if (!std::exchange(propagator.is_queued, true)) queue_.push_back(&propagator);
  }

  void wake_watchers(const Propagator* except) {
    for (uint32_t variable : state_.changed) {
      for (Propagator* watcher : watchers_[variable]) {
        if (watcher != except) enqueue(*watcher);
      }
    }
    state_.changed.clear();
  }

  bool propagate() {
    reporter_.tick();
    wake_watchers(nullptr);
    while (!queue_.empty()) {
      Propagator& propagator = *queue_.front();
      queue_.pop_front();
      propagator.is_queued = false;
      if (!propagator.propagate(state_)) {
        for (uint32_t variable : propagator.watched) ++failures_[variable];
        for (Propagator* waiting : queue_) waiting->is_queued = false;
        queue_.clear();
        state_.changed.clear();
        return false;
      }
      wake_watchers(propagator.is_idempotent ? &propagator : nullptr);
    }
    return true;
  }

  bool assign(uint32_t variable, Value value) {
    return state_.narrow(variable, [&](Value other) { return other == value; });
  }

  // Returns false if it gave up, for a restart.
  bool search() {
    const uint32_t variable = choose_variable();
    if (variable == kAllFixed) {
      for (uint32_t i = 0; i < solution_.size(); ++i) solution_[i] = state_.lowest(i);
      reporter_.add(solution_);
      is_hunting_ = false;
      failures_left_ = kUnlimited;
      return true;
    }
    const size_t mark = state_.mark();
    for (Value value : order_values(variable)) {
      assign(variable, value);
      const bool finished = propagate() ? search() : --failures_left_ > 0;
      state_.undo(mark);
      if (!finished) return false;
    }
    return true;
  }

  // Flags come first: a sum such as "this word is in some slot" prunes nothing until one is set.
  // Other derived variables follow from the letters.
  uint32_t choose_variable() const {
    for (uint32_t flag : flags_) {
      if (!state_.is_fixed(flag)) return flag;
    }
    uint32_t best = kAllFixed;
    for (uint32_t variable = 0; variable < solution_.size(); ++variable) {
      if (state_.is_fixed(variable)) continue;
      if (best == kAllFixed ||
          state_.size(variable) * failures_[best] < state_.size(best) * failures_[variable]) {
        best = variable;
      }
    }
    return best;
  }

  // While hunting for a first solution, letters that leave the most words come first.
  std::vector<Value> order_values(uint32_t variable) {
    std::vector<Value> values;
    values.reserve(state_.size(variable));
    for_each_member(state_.domain(variable), [&](Value value) { values.push_back(value); });
    if (variable >= solution_.size()) return {values.rbegin(), values.rend()};
    if (!is_hunting_) return values;
    std::vector<double> promise(formula_.sizes[variable], 1), weights;
    for (const auto& [table, position] : tables_[variable]) {
      weights.assign(promise.size(), 0);
      table->weigh_values(position, weights);
      for (Value value : values) promise[value] *= weights[value];
    }
    for (Value value : values) {
      const double chance = static_cast<double>(random_() % 1024) / 1024;
      if (is_noisy_) promise[value] *= 1 + (kNoise - 1) * chance * chance;
    }
    std::ranges::stable_sort(values, std::greater{}, [&](Value value) { return promise[value]; });
    return values;
  }

  const Formula& formula_;
  Reporter& reporter_;
  State state_;
  std::vector<std::unique_ptr<Propagator>> propagators_;
  std::vector<std::vector<Propagator*>> watchers_;                              // per variable
  std::vector<std::vector<std::pair<const TablePropagator*, size_t>>> tables_;  // and its position
  std::vector<uint64_t> failures_;
  Variables flags_;
  std::deque<Propagator*> queue_;
  std::vector<Value> solution_;
  std::mt19937_64 random_;
  bool is_noisy_;
  bool is_hunting_ = false;
  uint64_t failures_left_ = kUnlimited;
};

GeneralSearch::GeneralSearch(Formula formula, uint64_t seed)
    : formula_(std::move(formula)), seed_(seed) {
  for (const Table& table : formula_.tables) {
    std::vector<uint32_t> sizes;
    for (uint32_t variable : table.variables) sizes.push_back(formula_.sizes[variable]);
    const auto entry = supports_.try_emplace({table.rows.get(), sizes}, *table.rows, sizes).first;
    supports_by_table_.push_back(&entry->second);
  }
}

void GeneralSearch::run(const Variables& variables, const Tuples& assignments, bool restart,
                        Reporter& reporter) const {
  Walk(*this, reporter).run(variables, assignments, restart);
}

}  // namespace cpsolve
