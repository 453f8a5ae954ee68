#include "patterns/quadrants/join.hpp"

#include <algorithm>
#include <bit>

namespace patterns::quadrants {
namespace {

std::uint64_t low_bits(int count) { return (std::uint64_t{1} << count) - 1; }

// Merges two lists that are sorted on the key bits in `mask`, adding the counts of equal keys.
Entry* merge_two(std::span<const Entry> first, std::span<const Entry> second, std::uint64_t mask,
                 Entry* out) {
  const Entry *a = first.data(), *const a_end = a + first.size();
  const Entry *b = second.data(), *const b_end = b + second.size();
  while (a != a_end && b != b_end) {
    // Arithmetic in place of branches, which would be unpredictable.
    const std::uint64_t a_key = a->key & mask, b_key = b->key & mask;
    const Count take_a = a_key <= b_key, take_b = b_key <= a_key;
    *out++ = {std::min(a_key, b_key), a->count * take_a + b->count * take_b};
    a += take_a;
    b += take_b;
  }
  for (; a != a_end; ++a) *out++ = {a->key & mask, a->count};
  for (; b != b_end; ++b) *out++ = {b->key & mask, b->count};
  return out;
}

}  // namespace

Join::Split::Split(List list, const Field& field) {
  constexpr std::ptrdiff_t kLongestScan = 32;
  const Entry *entry = list.data(), *const last = entry + list.size();
  while (entry != last) {
    const std::uint64_t highest_key = entry->key | low_bits(field.shift);
    const auto same_class = [&](const Entry& other) { return other.key <= highest_key; };
    const auto line_class = entry->key >> field.shift & low_bits(field.bits);
    classes |= 1u << line_class;
    begin[line_class] = entry;
    if (last - entry > kLongestScan) {
      entry = std::partition_point(entry, last, same_class);
    } else {
      while (++entry != last && same_class(*entry)) {
      }
    }
    end[line_class] = entry;
  }
}

Wide Join::count_pairs(List table, std::span<const Field> fields, int kind_bits, Meeting& meeting,
                       Pulse& pulse) {
  fields_ = fields;
  kind_mask_ = low_bits(kind_bits);
  meeting_ = &meeting;
  pulse_ = &pulse;
  alike_ = unlike_ = {};
  if (merged_.size() < fields.size()) merged_.resize(fields.size());

  pair_within(table, 0);
  Wide total = alike_;
  total.add(unlike_);
  total.add(unlike_);
  return total;
}

// Swapping the two quadrants mirrors the pattern. So at the first block with two different sides,
// only one of its two orders is followed.
void Join::pair_within(List list, std::size_t line) {
  if (line == fields_.size()) return pair_links(list, list, alike_);
  const Split split(list, fields_[line]);
  for (const Block& block : fields_[line].blocks) {
    const Classes first = block.first & split.classes, second = block.second & split.classes;
    if (first == 0 || second == 0) continue;
    if (first == second) {
      pair_within(merge(split, first, line, 0), line + 1);
    } else {
      pair_across(merge(split, first, line, 0), merge(split, second, line, 1), line + 1);
    }
  }
}

void Join::pair_across(List first, List second, std::size_t line) {
  if (line == fields_.size()) return pair_links(first, second, unlike_);
  const Split firsts(first, fields_[line]), seconds(second, fields_[line]);
  const auto follow = [&](Classes of_first, Classes of_second) {
    of_first &= firsts.classes;
    of_second &= seconds.classes;
    if (of_first == 0 || of_second == 0) return;
    pair_across(merge(firsts, of_first, line, 0), merge(seconds, of_second, line, 1), line + 1);
  };
  for (const Block& block : fields_[line].blocks) {
    follow(block.first, block.second);
    if (block.first != block.second) follow(block.second, block.first);
  }
}

void Join::pair_links(List first, List second, Wide& sum) {
  for (const Entry& a : second) {
    Count partners = 0;
    for (const Entry& b : first) {
      partners += b.count * meeting_->ways(a.key & kind_mask_, b.key & kind_mask_);
    }
    sum.add_product(a.count, partners);
  }
  pulse_->tick(first.size() * second.size());
}

// The entries of some classes as one list. It lasts until the next merge on that line and side.
Join::List Join::merge(const Split& split, Classes classes, std::size_t line, int side) {
  List result = split[std::countr_zero(classes)];
  std::vector<Entry>& space = merged_[line][side];
  for (bool in_space = false; (classes &= classes - 1) != 0; in_space = true) {
    const List next = split[std::countr_zero(classes)];
    if (in_space) space.swap(spare_);
    if (space.size() < result.size() + next.size()) space.resize(result.size() + next.size());
    result = {space.data(), merge_two(result, next, low_bits(fields_[line].shift), space.data())};
    pulse_->tick(result.size());
  }
  return result;
}

}  // namespace patterns::quadrants
