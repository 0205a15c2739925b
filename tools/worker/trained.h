#pragma once

#include "framework/pipeline/annotator.h"
#include "tools/cli/model_options.h"

namespace kdlab {

/// The model's annotator, computing as declare_model_options() were set.
inline Annotator annotator_of(const TrainedModel& model, const po::variables_map& values) {
  const ComputeConfig compute{
      .device = values["device"].as<std::string>(),
      .prediction = values.contains("precision") ? values["precision"].as<std::string>() : model.precision,
      .threads = values["threads"].as<int>()};
  return {model.models, decoding_option(values, model.decoding), set_up_compute(compute)};
}

}  // namespace kdlab
