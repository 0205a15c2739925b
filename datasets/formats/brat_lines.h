#pragma once

// A BRAT pair as the challenge's scorer reads it: each line is a document, offsets decide whatever the text
// column says, and relations that lead nowhere or to another line are dropped.

#include <filesystem>

#include "datasets/document.h"

namespace kdlab {

/// Most of a submission is never scored, so this is shown the bare lines and says which of them need their
/// annotations. The others may come without.
using ChooseLines = std::function<std::vector<bool>(const Documents&)>;

/// An entity's spans may reach outside its line. Throws InputError.
Documents read_brat_lines(const std::filesystem::path& text_file, const ChooseLines& choose = {});

}  // namespace kdlab
