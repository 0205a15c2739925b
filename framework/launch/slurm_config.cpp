#include "framework/launch/slurm_config.h"

#include "framework/config/key.h"
#include "framework/config/tables.h"

namespace kdlab {

SlurmConfig load_slurm_config(const std::filesystem::path& config,
                              const std::vector<std::string>& overrides) {
  toml::table table = load_table(config, "slurm", overrides);
  // TOML takes an unquoted 04:00:00 for a time of day, and sbatch a bare number for minutes.
  if (const toml::node* time = table.get("time"); time && (time->is_time() || time->is_integer()))
    table.insert_or_assign("time", toml_text(*time));
  SlurmConfig slurm;
  const Rule any_text{.may_be_empty = true};
  read_keys(table, "slurm",
            {{"partition", &slurm.partition, any_text},
             {"account", &slurm.account, any_text},
             {"time", &slurm.time, any_text},
             {"memory", &slurm.memory, any_text},
             {"cpus", &slurm.cpus, between(0, 4096)},
             {"gpus", &slurm.gpus, between(0, 64)},
             {"concurrency", &slurm.concurrency, between(1, 1000)},
             {"retries", &slurm.retries, between(0, 1000)},
             {"poll_seconds", &slurm.poll_seconds, between(0.1, 3600)},
             {"options", &slurm.options}});
  for (const std::string& option : slurm.options) {
    // Any other word would be taken for the script.
    if (!option.starts_with('-'))
      refuse(*table.get("options"), "write each of slurm.options as \"--NAME=VALUE\"");
  }
  return slurm;
}

}  // namespace kdlab
