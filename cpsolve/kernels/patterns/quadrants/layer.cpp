#include "patterns/quadrants/layer.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "patterns/quadrants/radix_sort.hpp"

namespace patterns::quadrants {

void LayerBuilder::start(const Links& links, Layer& layer) {
  const auto tallies = layer.tallies.take(1);
  const auto twigs = layer.twigs.take(1);
  tallies[0] = {.row_classes = 0, .count = 1};
  twigs[0] = {links_.id_of(links), 1, tallies.data()};
  layer.branches = {{.columns = 0, .twigs = twigs}};
}

void LayerBuilder::advance(const Layer& from, std::vector<Step>& steps, int class_bits, Layer& to,
                           Pulse& pulse) {
  to.branches.clear();
  to.twigs.clear();
  to.tallies.clear();
  to.row_class_bits = from.row_class_bits + class_bits;
  if (to.row_class_bits >= 32) throw std::overflow_error("the rows' classes do not fit in 31 bits");
  if (const std::size_t keys = std::size_t{1} << to.row_class_bits; sums_.size() < keys) {
    sums_.resize(keys);
    classes_reached_.resize(keys + 1);
  }

  radix_sort(steps, spare_steps_, 0, pulse);
  for (auto step = steps.begin(); step != steps.end();) {
    const std::uint64_t columns = step->key;
    sources_.clear();
    links_reached_.clear();
    for (; step != steps.end() && step->key == columns; ++step) chain_sources(from, *step);
    if (links_reached_.empty()) continue;

    std::ranges::sort(links_reached_);
    const auto twigs = to.twigs.take(links_reached_.size());
    for (std::size_t index = 0; index < twigs.size(); ++index) {
      twigs[index] = gather(links_reached_[index], class_bits, to.tallies);
      pulse.tick(twigs[index].size);
    }
    to.branches.push_back({columns, twigs});
  }
}

void LayerBuilder::chain_sources(const Layer& from, const Step& step) {
  for (const Layer::Twig& twig : from.branches[step.branch].twigs) {
    const auto links = links_.after(twig.links, step.row);
    if (links == kDead) continue;
    if (static_cast<std::size_t>(links) >= first_source_.size()) {
      first_source_.resize(links_.size(), kNone);
    }
    const auto next =
        std::exchange(first_source_[links], static_cast<std::int32_t>(sources_.size()));
    if (next == kNone) links_reached_.push_back(links);
    sources_.push_back({twig.tallies(), step.finished_class, next});
  }
}

// Adds up the tallies of one chain of sources.
Layer::Twig LayerBuilder::gather(LinkCatalogue::Id links, int class_bits,
                                 Arena<Layer::Tally>& arena) {
  Count* const sums = sums_.data();
  std::uint32_t* reached = classes_reached_.data();
  Count bits_used = 0;
  for (auto index = std::exchange(first_source_[links], kNone); index != kNone;) {
    const Source source = sources_[index];
    for (const Layer::Tally tally : source.tallies) {
      const std::uint32_t classes = tally.row_classes << class_bits | source.finished_class;
      // Written always and kept only if new: a branch here would be unpredictable.
      *reached = classes;
      reached += sums[classes] == 0;
      sums[classes] += tally.count;
      bits_used |= sums[classes];
    }
    index = source.next;
  }
  check_headroom(bits_used);

  const auto tallies = arena.take(reached - classes_reached_.data());
  reached = classes_reached_.data();
  for (Layer::Tally& tally : tallies) {
    tally.row_classes = *reached++;
    tally.count = std::exchange(sums[tally.row_classes], 0);
  }
  return {links, static_cast<std::uint32_t>(tallies.size()), tallies.data()};
}

}  // namespace patterns::quadrants
