#include <format>
#include <iostream>

#include "datasets/io/input_error.h"
#include "framework/launch/launcher.h"
#include "framework/launch/process.h"
#include "framework/predict/trained_model.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

void run_export(const po::variables_map& values) {
  const std::string folder = values["dir"].as<std::string>();
  const TrainedModel model = read_trained_model(
      find_model_folder(values["run"].as<std::string>(), values["results"].as<std::string>()));
  const Interrupts interrupts;  // so that the unfinished copy is removed
  export_model(model, folder, [&](const std::filesystem::path& copy) {
    // Predicting loads every model, even for no text.
    const ProgramOutput loading =
        capture({worker_path(), "predict", copy, "/dev/null", "--device=cpu", "--precision=fp32"});
    if (interrupts.count() > 0) throw std::runtime_error("interrupted");
    if (loading.status != 0)
      throw InputError(std::format("the model of run {} does not load, so nothing was exported:\n{}",
                                   model.run, loading.err));
  });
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
