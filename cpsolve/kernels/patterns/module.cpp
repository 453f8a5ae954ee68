// The Python face of the pattern counters. cpsolve/kernels/_patterns.pyi describes it.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#include "patterns/quadrants/counter.hpp"
#include "patterns/rows/counter.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace patterns {
namespace {

using StateTuple = std::tuple<std::array<int, 3>, bool, bool>;
using JointTuple = std::tuple<int, std::vector<int>, std::vector<std::pair<Classes, Classes>>>;
using AutomatonTuple = std::pair<std::vector<std::vector<StateTuple>>, std::vector<JointTuple>>;
using CrossTuple = std::tuple<quadrants::Arm, bool, bool>;

LineAutomaton to_automaton(const AutomatonTuple& source) {
  LineAutomaton lines;
  for (const auto& states : source.first) {
    auto& layer = lines.states.emplace_back();
    for (const auto& [next, white, checked] : states) layer.push_back({next, white, checked});
  }
  for (const auto& [classes, exits, blocks] : source.second) {
    Joint& joint = lines.joints.emplace_back(Joint{classes, exits, {}});
    for (const auto& [first, second] : blocks) joint.blocks.push_back({first, second});
  }
  return lines;
}

Pulse calling(const nb::callable& poll) {
  return Pulse([&poll] {
    const nb::gil_scoped_acquire gil;
    poll();
  });
}

nb::list count_crosses(quadrants::Counter& counter, const quadrants::Arm& top,
                       const std::vector<CrossTuple>& crosses, const nb::callable& poll) {
  std::vector<Wide> counts;
  {
    const nb::gil_scoped_release no_gil;
    Pulse pulse = calling(poll);
    for (const auto& [left, black, white] : crosses) {
      counts.push_back(counter.count(top, left, {black, white}, pulse));
    }
  }
  nb::list result;
  for (const Wide& count : counts) {
    result.append(nb::int_(count.high) << nb::int_(64) | nb::int_(count.low));
  }
  return result;
}

Count count_by_rows(const AutomatonTuple& lines, int size, bool edge_rule, bool mirror,
                    const nb::callable& poll) {
  const nb::gil_scoped_release no_gil;
  Pulse pulse = calling(poll);
  return rows::count(to_automaton(lines), size, edge_rule, mirror, pulse);
}

}  // namespace
}  // namespace patterns

NB_MODULE(_patterns, module) {
  using namespace patterns;
  nb::class_<quadrants::Counter>(module, "QuadrantCounter")
      .def(
          "__init__",
          [](quadrants::Counter* self, const AutomatonTuple& lines, bool edge_rule, bool mirror) {
            new (self) quadrants::Counter(to_automaton(lines), edge_rule, mirror);
          },
          "lines"_a, "edge_rule"_a, "mirror"_a)
      .def("count", &count_crosses, "top"_a, "crosses"_a, "poll"_a);
  module.def("count_by_rows", &count_by_rows, "lines"_a, "size"_a, "edge_rule"_a, "mirror"_a,
             "poll"_a);
}
