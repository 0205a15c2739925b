#pragma once

#include <span>

#include "datasets/evaluation_set.h"
#include "metrics/counts.h"
#include "metrics/matches.h"

namespace kdlab {

/// A list of metrics that are reported together.
enum class Protocol { challenge, standard };

/// "challenge" or "standard".
const char* protocol_name(Protocol protocol);

/// The one that tables lead with: the challenge's on its own layout, and the standard one elsewhere.
Protocol leading_protocol(bool official_layout);

/// What a system is given, what is counted, and how items are matched.
struct Metric {
  std::string_view name;         // in JSON, configs and the database
  std::string_view title;        // in tables
  std::string_view short_title;  // of at most 10 letters, in listings
  Protocol protocol;
  Task task;
  bool counts_entities;
  bool counts_relations;
  Matcher match;
  int scenario = 0;  // the number by which users also know a metric of the challenge
};

/// Every metric, in the order of the tables' columns, which is also that of their addresses.
std::span<const Metric> all_metrics();

/// Null if there is none.
const Metric* find_metric(std::string_view name);

/// Throws InputError if there is none.
const Metric& metric_named(std::string_view name);

/// The first metric of the protocol that is measured on this task.
const Metric& main_metric(Protocol protocol, Task task);

/// Scores one predicted document per gold one. The two must be cut into the same sentences.
CountRows score_documents(const Metric& metric, const Documents& gold, const Documents& predicted,
                          const Labels& symmetric = {});

}  // namespace kdlab
