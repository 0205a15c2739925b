#include <iostream>
#include <nlohmann/json.hpp>

#include "framework/download/sources.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

void declare_data_fetch(Options& options) {
  options.named.add_options()("encoder",
                              po::value<std::vector<std::string>>()->multitoken()->value_name("NAME..."),
                              "fetch these encoders from the model hub instead")(
      "revision", po::value<std::string>()->default_value(EncoderConfig().revision)->value_name("REV"),
      "the encoders' branch, tag or commit");
  options.json();
}

void run_data_fetch(const po::variables_map& values) {
  const auto print = [&](const nlohmann::ordered_json& fetched) {
    std::cout << (values["json"].as<bool>() ? fetched.dump() : fetched["folder"].get<std::string>()) << '\n';
  };
  if (!values.contains("encoder")) {
    const DataConfig official;
    print({{"corpus", official.corpus}, {"folder", fetch_corpus(official)}});
    return;
  }
  for (const std::string& model : values["encoder"].as<std::vector<std::string>>()) {
    const EncoderFiles files = fetch_encoder({model, values["revision"].as<std::string>()});
    print({{"encoder", model}, {"commit", files.commit}, {"folder", files.folder}});
  }
}

const Registration data_fetch_command({
    .name = "data fetch",
    .usage = "[--encoder NAME...] [--revision REV] [--json]",
    .summary = "Download the official corpus or an encoder ahead of a run, and print its folder",
    .example = "kdlab data fetch --encoder FacebookAI/xlm-roberta-base",
    .declare = declare_data_fetch,
    .run = run_data_fetch,
});

}  // namespace
}  // namespace kdlab
