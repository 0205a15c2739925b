// What attention does with positions: rotary ones, and DeBERTa's relative ones.

/// A rectangle of a head's scores, which have a row per query and a column per key.
struct Block {
  int top, height, left, width;
};

/// Turns features i and i + size / 2 of each row together, by the angle that the row's position has for i.
/// A `direction` of -1 turns back, as the gradient must.
inline void rotate(const Head& head, const Matrix rows, float direction) {
  if (head.rotation == nullptr) return;
  const int half = head.size / 2;
  for (int r = 0; r < rows.rows; ++r) {
    each_vector(0, half,
                [=, row = rows.row(r), angles = head.rotation + r * head.size](int64_t i, int n) HWY_ATTR {
                  const Floats cosine = load<float>(angles, i, n);
                  const Floats sine = load<float>(angles, half + i, n) * all(direction);
                  const Floats x = load<float>(row, i, n);
                  const Floats y = load<float>(row, half + i, n);
                  store<float>(hn::NegMulAdd(y, sine, x * cosine), row, i, n);
                  store<float>(hn::MulAdd(x, sine, y * cosine), row, half + i, n);
                });
  }
}

/// The embeddings of the distances that occur in a head's sequence, addressed as a sequence of their own.
inline Head distances_of(const Head& head) {
  const int64_t first = head.distance_rows[1 - head.length];
  Head distances = head;
  distances.first_row = head.first_distance_row + first;
  distances.length = head.distance_rows[head.length - 1] - first + 1;
  return distances;
}

/// The two terms that relative positions add to each score, or their gradients. Both are [length, distances].
struct RelativeScores {
  Matrix by_query;  // each query times each distance's key
  Matrix by_key;    // each key times each distance's query

  /// Calls body(score, its term by query, its term by key) for each element of a block of scores.
  template <class Body>
  void each_score(const Head& head, Block block, const Matrix scores, const Body& body) const {
    const int64_t first = head.distance_rows[1 - head.length];
    for (int r = 0; r < block.height; ++r) {
      const int query = block.top + r;
      for (int c = 0; c < block.width; ++c) {
        const int key = block.left + c;
        const int64_t distance = head.distance_rows[query - key] - first;
        body(scores.row(r)[c], by_query.row(query)[distance], by_key.row(key)[distance]);
      }
    }
  }
};
