#include "framework/encoder/embeddings.h"

#include <ATen/ATen.h>

namespace kdlab {

WordEmbeddings::WordEmbeddings(const Tensor& table, const Compute& compute)
    : compute_(compute),
      table_(table),
      device_table_(table.to(compute.device)),
      open_{.name = "embeddings.open_words", .value = table.narrow(0, 0, 0).to(compute.device)},
      slots_(table.size(0), -1) {}

void WordEmbeddings::open(const std::vector<int>& ids, const Tensor& added) {
  open_.value = at::cat({table_.index_select(0, at::tensor(ids)), added}).to(compute_.device);
  open_.working.reset();
  open_ids_ = ids;
  for (int i = 0; i < added.size(0); ++i) open_ids_.push_back(table_.size(0) + i);
  slots_.resize(table_.size(0) + added.size(0));
  for (int slot = 0; slot < std::ssize(open_ids_); ++slot) slots_[open_ids_[slot]] = slot;
}

Tensor WordEmbeddings::operator()(const std::vector<int>& ids) const {
  std::vector<int> in_table;
  std::vector<int> open_positions;
  std::vector<int> open_slots;
  for (int position = 0; position < std::ssize(ids); ++position) {
    const int slot = slots_.at(ids[position]);
    in_table.push_back(slot < 0 ? ids[position] : 0);
    if (slot < 0) continue;
    open_positions.push_back(position);
    open_slots.push_back(slot);
  }
  if (open_slots.empty()) return compute_.pick(device_table_, in_table);
  Tensor open_rows = compute_.pick(open_.working, open_slots);
  if (open_slots.size() == ids.size()) return open_rows;
  return compute_.pick(device_table_, in_table).index_copy_(0, compute_.indices(open_positions), open_rows);
}

Tensor WordEmbeddings::table() const {
  if (open_ids_.empty()) return table_;
  return at::constant_pad_nd(table_, {0, 0, 0, std::ssize(slots_) - table_.size(0)})
      .index_copy_(0, at::tensor(open_ids_).to(at::kLong), open_.value.cpu());
}

}  // namespace kdlab
