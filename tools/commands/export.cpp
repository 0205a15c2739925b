#include <iostream>

#include "framework/predict/trained_model.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

void run_export(const po::variables_map& values) {
  const std::string folder = values["dir"].as<std::string>();
  const TrainedModel model = read_trained_model(
      find_model_folder(values["run"].as<std::string>(), values["results"].as<std::string>()));
  export_model(model, folder);
  std::cerr << "Exported run " << model.run << " to " << folder << '\n';
}

const Registration export_command({
    .name = "export",
    .usage = "RUN DIR [--results DIR]",
    .summary = "Copy a run's trained labellers to a self-contained folder that predict accepts",
    .example = "kdlab export quickstart my-model",
    .declare =
        [](Options& options) {
          options.positional("run");
          options.positional("dir");
          options.results();
        },
    .run = run_export,
});

}  // namespace
}  // namespace kdlab
