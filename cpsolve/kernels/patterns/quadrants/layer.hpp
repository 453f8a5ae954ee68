// Dynamic programming over rows.
//
// Partial quadrants of the same height, with those that have the same future counted together.
//
// A layer is a tree of three levels, because each level's work is shared by all that is under it:
// the states of the columns decide which rows may follow, the links decide where a row leads, and
// the classes of the finished rows are merely carried along.
// Invariant: each partial quadrant is counted in exactly one entry.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "patterns/arithmetic.hpp"
#include "patterns/pulse.hpp"
#include "patterns/quadrants/arena.hpp"
#include "patterns/quadrants/links.hpp"

namespace patterns::quadrants {

struct Layer {
  struct Tally {
    std::uint32_t row_classes;  // a field per finished row
    Count count;
  };
  struct Twig {
    LinkCatalogue::Id links;
    std::uint32_t size;
    const Tally* first;

    std::span<const Tally> tallies() const { return {first, size}; }
  };
  struct Branch {
    std::uint64_t columns;  // a field per column: its state, or at the left arm its class
    std::span<const Twig> twigs;
  };

  std::vector<Branch> branches;
  Arena<Twig> twigs;
  Arena<Tally> tallies;
  int row_class_bits = 0;
};

// A row put under one branch of a layer. That finishes the row above, whose cells now have all
// their neighbours.
struct Step {
  std::uint64_t key;  // the columns afterwards
  std::uint32_t branch;
  std::uint16_t row;
  std::uint16_t finished_class;
};

class LayerBuilder {
 public:
  explicit LayerBuilder(LinkCatalogue& links) : links_(links) {}

  // Makes the layer that holds only the quadrant with no rows.
  void start(const Links& links, Layer& layer);

  // Makes `to` by taking `steps` from `from`. Branches and twigs come out in order.
  void advance(const Layer& from, std::vector<Step>& steps, int class_bits, Layer& to,
               Pulse& pulse);

 private:
  static constexpr std::int32_t kNone = -1;

  // An old twig that feeds a new one. Those that feed the same one form a chain.
  struct Source {
    std::span<const Layer::Tally> tallies;
    std::uint32_t finished_class;
    std::int32_t next;
  };

  void chain_sources(const Layer& from, const Step& step);
  Layer::Twig gather(LinkCatalogue::Id links, int class_bits, Arena<Layer::Tally>& arena);

  LinkCatalogue& links_;
  std::vector<Step> spare_steps_;
  std::vector<Source> sources_;
  std::vector<std::int32_t> first_source_;  // by links; all kNone between branches
  std::vector<LinkCatalogue::Id> links_reached_;
  std::vector<Count> sums_;  // by row classes; all zero between twigs
  std::vector<std::uint32_t> classes_reached_;
};

}  // namespace patterns::quadrants
