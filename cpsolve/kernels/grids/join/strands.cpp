#include "grids/join/strands.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "grids/row_finder.hpp"

namespace cpsolve {
namespace {

bool contains(const Table& outer, const Table& inner) {
  return std::ranges::all_of(inner.variables, [&](uint32_t variable) {
    return position_of(outer, variable) < outer.variables.size();
  });
}

void filter_by(Table& outer, const Table& inner) {
  Positions places;
  for (uint32_t variable : inner.variables) places.push_back(position_of(outer, variable));
  const RowFinder finder(inner.rows, places.size());
  outer.rows = filtered(outer.rows, [&](std::span<const Value> word) {
    return finder.find(word.data(), places.data()) != RowFinder::kNone;
  });
}

// Adds the strands of a table, over the cells that are fixed before `own_step`.
void add_strands(Weave& weave, uint32_t number, uint32_t own_step) {
  const Table& table = weave.tables[number];
  const bool is_lead = own_step < weave.leads.size();
  const auto step_of = [&](uint32_t position) { return weave.step_of[table.variables[position]]; };
  Positions by_step(table.variables.size());
  std::iota(by_step.begin(), by_step.end(), 0);
  std::ranges::stable_sort(by_step, {}, step_of);
  Strand main{number, is_lead ? Strand::End::kPrefix : Strand::End::kWord, {}, {}};
  for (uint32_t position : by_step) {
    const uint32_t step = step_of(position);
    if (step >= own_step) break;
    if (main.steps.empty() || main.steps.back() != step) {
      main.positions.push_back(position);
      main.steps.push_back(step);
    } else if (is_lead) {
      weave.strands.push_back({number, Strand::End::kLetter, {position}, {step}, own_step});
    }
  }
  if (main.steps.empty()) return;
  if (!is_lead && main.positions.size() < table.variables.size()) weave.unenforced.push_back(table);
  main.last_step = is_lead ? own_step : main.steps.back();
  weave.strands.push_back(std::move(main));
}

// A strand's first letter is read with no look-up, so the step's words must all suit it.
void filter_by_first_letters(Weave& weave, size_t step) {
  Table& lead = weave.tables[weave.leads[step]];
  std::vector<LetterSet> allowed(lead.variables.size(), ~LetterSet{0});
  for (const Strand& strand : weave.strands) {
    if (strand.steps[0] != step) continue;
    const Table& table = weave.tables[strand.table];
    LetterSet letters = 0;
    for (size_t row = 0; row < table.rows->count; ++row)
      letters |= bit_of((*table.rows)[row][strand.positions[0]]);
    allowed[position_of(lead, table.variables[strand.positions[0]])] &= letters;
  }
  lead.rows = filtered(lead.rows, [&](std::span<const Value> word) {
    return std::ranges::equal(allowed, word,
                              [](LetterSet set, Value x) { return set & bit_of(x); });
  });
}

}  // namespace

Weave::Weave(std::vector<Table> all_tables, Positions all_leads, size_t variables)
    : tables(narrowed(std::move(all_tables), variables)),
      leads(std::move(all_leads)),
      step_of(variables) {
  const auto steps = static_cast<uint32_t>(leads.size());
  for (uint32_t step = steps; step-- > 0;) {
    for (uint32_t variable : lead(step).variables) step_of[variable] = step;
  }
  for (uint32_t number = 0; number < tables.size(); ++number) {
    const auto own_step = static_cast<uint32_t>(std::ranges::find(leads, number) - leads.begin());
    const auto host = std::ranges::find_if(
        leads, [&](uint32_t other) { return contains(tables[other], tables[number]); });
    if (own_step == steps && host != leads.end()) {
      filter_by(tables[*host], tables[number]);
    } else {
      add_strands(*this, number, own_step);
    }
  }
  // Backwards, since a leading table's words decide the first letters of its own strands.
  for (size_t step = steps; step-- > 0;) filter_by_first_letters(*this, step);
  is_empty = std::ranges::any_of(tables, [](const Table& table) { return !table.rows->count; });
}

}  // namespace cpsolve
