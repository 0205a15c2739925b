#pragma once

#include "framework/encoder/compute.h"

namespace kdlab {

/// Word embeddings. Training meets a small share of the vocabulary, so only those rows become a Parameter;
/// on a CPU, the table itself stays on disk until a row is read. A GPU gets a copy of it.
class WordEmbeddings {
 public:
  WordEmbeddings(const Tensor& table, const Compute& compute);

  /// Makes the rows of these distinct ids, and of the added pieces, the parameter. Call it at most once.
  /// `added` [n, width] holds the rows of n new pieces, which take the ids that follow the table's.
  void open(const std::vector<int>& ids, const Tensor& added);

  /// [ids, width] in fp32.
  Tensor operator()(const std::vector<int>& ids) const;

  /// The whole table as it now stands, on the host.
  Tensor table() const;

  Parameter& parameter() { return open_; }

 private:
  Compute compute_;
  Tensor table_;
  Tensor device_table_;
  Parameter open_;
  std::vector<int> open_ids_;
  std::vector<int> slots_;  // each id's row in open_, or -1
};

}  // namespace kdlab
