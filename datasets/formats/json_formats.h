#pragma once

// The JSON formats of other tools, each in the file of its name. docs/formats.md shows their records.
// `claims` tells a format's records from those of the formats after it in the table.

#include <nlohmann/json_fwd.hpp>

#include "datasets/document.h"
#include "datasets/formats/read_options.h"
#include "datasets/io/problems.h"

namespace kdlab::token_tags {
bool claims(const nlohmann::json& record);
Documents parse(std::string_view text, std::string_view file, Problems& problems, const ReadOptions& options);
}  // namespace kdlab::token_tags

namespace kdlab::doccano {
bool claims(const nlohmann::json& record);
Documents parse(std::string_view text, std::string_view file, Problems& problems, const ReadOptions& options);
}  // namespace kdlab::doccano

namespace kdlab::prodigy {
bool claims(const nlohmann::json& record);
Documents parse(std::string_view text, std::string_view file, Problems& problems, const ReadOptions& options);
}  // namespace kdlab::prodigy

namespace kdlab::label_studio {
bool claims(const nlohmann::json& record);
Documents parse(std::string_view text, std::string_view file, Problems& problems, const ReadOptions& options);
/// Tasks with pre-annotations, for a project with <Text name="text" value="$text"> and <Labels name="label">.
std::string write(const Documents& documents, Problems& losses);
}  // namespace kdlab::label_studio

namespace kdlab::spert {
bool claims(const nlohmann::json& record);
Documents parse(std::string_view text, std::string_view file, Problems& problems, const ReadOptions& options);
std::string write(const Documents& documents, Problems& losses);
/// The file that declares the labels to SpERT.
std::string types(const std::vector<const Documents*>& splits, const Labels& symmetric);
}  // namespace kdlab::spert

namespace kdlab::dygie {
bool claims(const nlohmann::json& record);
Documents parse(std::string_view text, std::string_view file, Problems& problems, const ReadOptions& options);
std::string write(const Documents& documents, Problems& losses);
}  // namespace kdlab::dygie
