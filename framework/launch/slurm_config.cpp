#include "framework/launch/slurm_config.h"

#include "framework/config/table_reader.h"

namespace kdlab {

SlurmConfig load_slurm_config(const std::filesystem::path& config,
                              const std::vector<std::string>& overrides) {
  const toml::table table = load_table(config, "slurm", overrides);
  TableReader reader(table, "slurm");
  SlurmConfig slurm;
  reader.read("partition", slurm.partition);
  reader.read("account", slurm.account);
  // TOML takes an unquoted 04:00:00 for a time of day, and sbatch a bare number for minutes.
  if (const toml::node* time = table.get("time"); time && (time->is_time() || time->is_integer())) {
    slurm.time = toml_text(*reader.find("time"));
  } else {
    reader.read("time", slurm.time);
  }
  reader.read("memory", slurm.memory);
  reader.read("cpus", slurm.cpus, 0, 4096);
  reader.read("gpus", slurm.gpus, 0, 64);
  reader.read("concurrency", slurm.concurrency, 1, 1000);
  reader.read("retries", slurm.retries, 0, 1000);
  reader.read("poll_seconds", slurm.poll_seconds, 0.1, 3600);
  reader.read("options", slurm.options);
  reader.refuse_leftovers();
  for (const std::string& option : slurm.options) {
    // Any other word would be taken for the script.
    if (!option.starts_with('-'))
      refuse(*table.get("options"), "write each of slurm.options as \"--NAME=VALUE\"");
  }
  return slurm;
}

}  // namespace kdlab
