#include "grids/join/plan.hpp"

#include <algorithm>

namespace cpsolve {

std::optional<std::pair<uint32_t, uint32_t>> mirrored_pair(const JoinPlan& plan, size_t step) {
  const Table &first = plan.tables[plan.leads[0]], &lead = plan.tables[plan.leads[step]];
  for (uint32_t position = 0; !plan.mirror.empty() && position < first.variables.size();
       ++position) {
    const uint32_t image = plan.mirror[first.variables[position]];
    const auto fixes_image = [&](uint32_t table) {
      return position_of(plan.tables[table], image) < plan.tables[table].variables.size();
    };
    const bool is_fixed_here = *std::ranges::find_if(plan.leads, fixes_image) == plan.leads[step];
    if (is_fixed_here && image != first.variables[position])
      return {{position, position_of(lead, image)}};
  }
  return {};
}

std::optional<uint32_t> corner_of(const JoinPlan& plan) {
  const Variables& first = plan.tables[plan.leads[0]].variables;
  for (uint32_t position = 0; !plan.mirror.empty() && position < first.size(); ++position) {
    if (plan.mirror[first[position]] == first[position]) return position;
  }
  return {};
}

}  // namespace cpsolve
