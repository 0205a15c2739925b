// Attention for one head of one sequence. A long one is taken a block of queries at a time, so that memory
// grows with its length and not with the square.

inline int block_height(const Head& head) {
  return head.length <= 512 && head.window == 0 ? head.length : 48;
}

/// The queries from `top` on, with the keys that any of them sees.
inline Block block_at(const Head& head, int top) {
  const int height = std::min(block_height(head), head.length - top);
  const int reach = head.window > 0 ? head.window : head.length;
  const int left = std::max(top - reach, 0) / lanes * lanes;
  return {top, height, left, std::min(top + height + reach, head.length) - left};
}

/// What the forward and the backward pass both start from. The matrices are [length, size], unless noted.
struct Operands {
  Matrix queries, keys, values;
  Matrix transposed_keys;                  // [size, length]
  Matrix distance_queries, distance_keys;  // [distances, size], with relative positions
  RelativeScores relative;
  float scale;  // of the scores
};

template <class T>
Operands read_operands(const Head& head, Workspace& space) {
  const int terms = head.distance_rows ? 3 : 1;
  Operands in{.queries = read_head<T>(head, head.qkv, 0, 3, space),
              .keys = read_head<T>(head, head.qkv, 1, 3, space),
              .values = read_head<T>(head, head.qkv, 2, 3, space),
              .scale = 1 / std::sqrt(static_cast<float>(terms * head.size))};
  rotate(head, in.queries, 1);
  rotate(head, in.keys, 1);
  in.transposed_keys = transpose(in.keys, space);
  if (!head.distance_rows) return in;
  const Head distances = distances_of(head);
  in.distance_queries = read_head<T>(distances, head.qkv, 0, 3, space);
  in.distance_keys = read_head<T>(distances, head.qkv, 1, 3, space);
  in.relative = {space.matrix(head.length, distances.length), space.matrix(head.length, distances.length)};
  multiply(in.queries, transpose(in.distance_keys, space), in.relative.by_query);
  multiply(in.keys, transpose(in.distance_queries, space), in.relative.by_key);
  return in;
}

/// Replaces each row by softmax(row * factor).
inline void softmax(const Matrix weights, float factor) {
  const Floats scale = all(factor);
  for (int r = 0; r < weights.rows; ++r) {
    float* row = weights.row(r);
    Floats most = all(std::numeric_limits<float>::lowest());
    each_vector(0, weights.columns, [&](int64_t i, int n) HWY_ATTR {
      most = hn::MaskedMaxOr(most, hn::FirstN(floats, n), most, load<float>(row, i));
    });
    most = hn::MaxOfLanes(floats, most);
    Floats sum = all(0);
    each_vector(0, weights.columns, [&](int64_t i, int n) HWY_ATTR {
      const Floats exponent =
          hn::Max((load<float>(row, i) - most) * scale, all(-40));  // no subnormal numbers
      const Floats weight =
          hn::IfThenElseZero(hn::FirstN(floats, n), hn::FastExpMinusOrZero(floats, exponent));
      store<float>(weight, row, i);
      sum = sum + weight;
    });
    const Floats share = all(1) / hn::SumOfLanes(floats, sum);
    for (int i = 0; i < weights.columns; i += lanes) store<float>(load<float>(row, i) * share, row, i);
  }
}

/// A block's weights before dropout, in the corner of `room`.
inline Matrix attention_weights(const Head& head, const Operands& in, Block block, const Matrix room) {
  const Matrix scores = multiply(in.queries.some_rows(block.top, block.height),
                                 in.transposed_keys.some_columns(block.left, block.width),
                                 room.some_rows(0, block.height).some_columns(0, block.width));
  if (head.distance_rows) {
    in.relative.each_score(head, block, scores, [](float& score, float a, float b) { score += a + b; });
  }
  for (int r = 0; head.window > 0 && r < block.height; ++r) {
    constexpr float unseen = -1e30F;
    const int own_column = block.top + r - block.left;
    float* row = scores.row(r);
    std::fill(row, row + std::max(own_column - head.window, 0), unseen);
    std::fill(row + std::min(own_column + head.window + 1, block.width), row + block.width, unseen);
  }
  softmax(scores, in.scale);
  return scores;
}

inline void drop_weights(const Head& head, Block block, const Matrix weights) {
  if (head.dropout.rate == 0) return;
  for (int r = 0; r < weights.rows; ++r) {
    const int64_t mask_row = (head.first_row + block.top + r) * (head.width / head.size) + head.index;
    const int64_t index = mask_row * head.mask_width + block.left;
    float* row = weights.row(r);
    for (int i = 0; i < weights.columns; i += lanes) {
      store<float>(dropped(load<float>(row, i), head.dropout, index + i), row, i);
    }
  }
}

template <class T>
void attention(const Head& head, void* out) {
  Workspace space;
  const Operands in = read_operands<T>(head, space);
  const Matrix room = space.matrix(block_height(head), head.length);
  const Matrix attended = space.matrix(head.length, head.size);
  for (int top = 0; top < head.length; top += block_height(head)) {
    const Block block = block_at(head, top);
    const Matrix weights = attention_weights(head, in, block, room);
    drop_weights(head, block, weights);
    multiply(weights, in.values.some_rows(block.left, block.width), attended.some_rows(top, block.height));
  }
  write_head<T>(head, attended, out, 0, 1);
}

/// Turns the gradient of softmax()'s result into that of its input.
inline void softmax_backward(const Matrix weights, float factor, const Matrix gradient) {
  const Floats scale = all(factor);
  for (int r = 0; r < weights.rows; ++r) {
    const float* weight = weights.row(r);
    float* d = gradient.row(r);
    Floats mean = all(0);
    for (int i = 0; i < weights.columns; i += lanes)
      mean = hn::MulAdd(load<float>(weight, i), load<float>(d, i), mean);
    mean = hn::SumOfLanes(floats, mean);
    for (int i = 0; i < weights.columns; i += lanes) {
      store<float>(load<float>(weight, i) * (load<float>(d, i) - mean) * scale, d, i);
    }
  }
}

/// Adds what the relative scores' gradient means for the queries and keys, and for those of the distances.
inline void relative_backward(const Head& head, const Operands& in, const RelativeScores& d,
                              const Matrix d_queries, const Matrix d_keys, float* d_distances,
                              Workspace& space) {
  const Matrix term = space.matrix(head.length, head.size);
  add_to(d_queries, multiply(d.by_query, in.distance_keys, term));
  add_to(d_keys, multiply(d.by_key, in.distance_queries, term));

  Head distances = distances_of(head);
  distances.first_row -= head.first_distance_row;
  const auto add_part = [&](int part, const Matrix d_scores, const Matrix factor) HWY_ATTR {
    const Matrix sum = read_head<float>(distances, d_distances, part, 3, space);
    add_to(sum, multiply(d_scores.transposed(), factor, space.matrix(distances.length, head.size)));
    write_head<float>(distances, sum, d_distances, part, 3);
  };
  add_part(0, d.by_key, in.keys);
  add_part(1, d.by_query, in.queries);
}

/// Computes the weights again, which costs less than storing them.
template <class T>
void attention_backward(const Head& head, const void* d_out, void* d_qkv, float* d_distances) {
  Workspace space;
  const Operands in = read_operands<T>(head, space);
  const Matrix transposed_values = transpose(in.values, space);
  const Matrix d_attended = read_head<T>(head, d_out, 0, 1, space);
  const Matrix d_queries = space.matrix(head.length, head.size);
  const Matrix d_keys = space.zeros(head.length, head.size);
  const Matrix d_values = space.zeros(head.length, head.size);
  const int distances = in.distance_keys.rows;
  const RelativeScores d_relative{space.zeros(head.length, distances), space.zeros(head.length, distances)};
  const Matrix weights_room = space.matrix(block_height(head), head.length);
  const Matrix gradient_room = space.matrix(block_height(head), head.length);
  const Matrix term = space.matrix(head.length, head.size);

  for (int top = 0; top < head.length; top += block_height(head)) {
    const Block block = block_at(head, top);
    const auto of_queries = [&](const Matrix m) { return m.some_rows(block.top, block.height); };
    const auto of_keys = [&](const Matrix m) { return m.some_rows(block.left, block.width); };
    const Matrix weights = attention_weights(head, in, block, weights_room);
    const Matrix d_scores =
        multiply(of_queries(d_attended), transposed_values.some_columns(block.left, block.width),
                 gradient_room.some_rows(0, block.height).some_columns(0, block.width));
    drop_weights(head, block, d_scores);
    softmax_backward(weights, in.scale, d_scores);
    drop_weights(head, block, weights);
    multiply(d_scores, of_keys(in.keys), of_queries(d_queries));
    add_to(of_keys(d_keys), multiply(d_scores.transposed(), of_queries(in.queries), term));
    add_to(of_keys(d_values), multiply(weights.transposed(), of_queries(d_attended), term));
    if (!head.distance_rows) continue;
    d_relative.each_score(head, block, d_scores, [](float d_score, float& a, float& b) {
      a += d_score;
      b += d_score;
    });
  }
  if (head.distance_rows) relative_backward(head, in, d_relative, d_queries, d_keys, d_distances, space);
  rotate(head, d_queries, -1);
  rotate(head, d_keys, -1);
  write_head<T>(head, d_queries, d_qkv, 0, 3);
  write_head<T>(head, d_keys, d_qkv, 1, 3);
  write_head<T>(head, d_values, d_qkv, 2, 3);
}
