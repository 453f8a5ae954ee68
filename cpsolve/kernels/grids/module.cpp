// Python bindings. cpsolve/kernels/_grids.pyi documents them.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "grids/propagation/search.hpp"
#include "grids/rectangle/search.hpp"
#include "grids/symmetric.hpp"

namespace nb = nanobind;

namespace cpsolve {
namespace {

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

void make_tuples(Tuples* tuples, size_t arity, const nb::sequence& rows) {
  Tuples made{arity, 0, {}};
  for (nb::handle row : rows) {
    for (nb::handle value : row) made.values.push_back(nb::cast<Value>(value));
    if (made.values.size() != ++made.count * arity)
      throw nb::value_error("a row's length is wrong");
  }
  new (tuples) Tuples(std::move(made));
}

// Runs a search without the interpreter's lock, taking it back only to hand over each batch.
template <class Search, class... Cube>
void run(const Search& search, const Cube&... cube, const nb::callable& emit, size_t value_bytes) {
  const auto hand_over = [&](uint64_t count, std::span<const uint8_t> records) {
    nb::gil_scoped_acquire lock;
    emit(count, nb::bytes(records.data(), records.size()));
  };
  nb::gil_scoped_release unlock;
  Reporter reporter(hand_over, value_bytes);
  search.run(cube..., reporter);
  reporter.flush();
}

void bind_formula(nb::module_& module) {
  nb::class_<Tuples>(module, "Tuples").def("__init__", make_tuples);
  nb::class_<Formula>(module, "Formula")
      .def("__init__",
           [](Formula* formula, std::vector<uint32_t> sizes, size_t letter_variables) {
             new (formula) Formula{std::move(sizes), letter_variables, {}, {}, {}, {}};
           })
      .def("add_table",
           [](Formula& formula, Variables variables, SharedTuples rows) {
             formula.tables.push_back({std::move(variables), std::move(rows)});
           })
      .def("add_distinct",
           [](Formula& formula, std::vector<Variables> members) {
             formula.distincts.push_back({std::move(members)});
           })
      .def("add_order",
           [](Formula& formula, Variables smaller, Variables larger) {
             formula.orders.push_back({std::move(smaller), std::move(larger)});
           })
      .def("add_sum", [](Formula& formula, Variables variables,
                         std::vector<std::vector<int64_t>> weights, int64_t low, int64_t high) {
        formula.sums.push_back({std::move(variables), std::move(weights), low, high});
      });
}

void bind_rectangle(nb::module_& module) {
  using Lines = std::vector<SharedTuples>;
  module.attr("MAX_LETTERS") = kMaxLetters;
  nb::exception<IndexTooLarge>(module, "IndexTooLarge");
  module.def("vector_paths", vector_paths);
  nb::class_<Estimator>(module, "Estimator")
      .def(nb::init<Lines, Lines>())
      .def("partial_fills", &Estimator::partial_fills)
      .def("row_costs", &Estimator::row_costs);
  nb::class_<RectanglePlan>(module, "RectanglePlan")
      .def("__init__",
           [](RectanglePlan* plan, Lines rows, Lines columns, std::vector<Variables> cells,
              std::vector<uint32_t> row_order, std::vector<std::vector<uint32_t>> precedence) {
             new (plan) RectanglePlan{rows, columns, cells, row_order, precedence};
           });
  nb::class_<RectangleSearch>(module, "RectangleSearch")
      .def(nb::init<RectanglePlan, Formula, std::string, size_t>(), WithoutGil())
      .def("run", run<RectangleSearch, Tuples>);
}

}  // namespace
}  // namespace cpsolve

NB_MODULE(_grids, module) {
  using namespace cpsolve;
  nb::set_leak_warnings(false);
  bind_formula(module);
  bind_rectangle(module);
  nb::class_<SymmetricSearch>(module, "SymmetricSearch")
      .def(nb::init<std::vector<SharedTuples>, Formula>(), WithoutGil())
      .def("run", run<SymmetricSearch, Tuples>);
  nb::class_<GeneralSearch>(module, "GeneralSearch")
      .def(nb::init<Formula, uint64_t>(), WithoutGil())
      .def("run", run<GeneralSearch, Variables, Tuples, bool>);
}
