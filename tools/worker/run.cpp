#include "framework/models/interrupt.h"
#include "framework/pipeline/experiment.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

const Registration run_registration({
    .name = "run",
    .usage = "FOLDER",
    .summary = "Carry out a run that kdlab has prepared",
    .example = "kdlab-worker run results/runs/1a2b3c4d",
    .declare = [](Options& options) { options.positional("folder"); },
    .run =
        [](const po::variables_map& values) {
          defer_interrupts();
          run_experiment(values["folder"].as<std::string>());
        },
});

}  // namespace
}  // namespace kdlab
