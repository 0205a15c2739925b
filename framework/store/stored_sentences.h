#pragma once

// Documents as the results folder keeps them: a JSON object per sentence. Unlike the JSONL of users' files,
// they come back unchecked and unchanged, entities that a sentence's end cuts included.

#include "datasets/document.h"

namespace kdlab {

using StoredSentences = std::vector<std::string>;

StoredSentences store_gold(const Documents& documents);
Documents restore_gold(const StoredSentences& stored);

/// The annotations alone, which come back on the texts of the gold.
StoredSentences store_predicted(const Documents& documents);
Documents restore_predicted(const StoredSentences& stored, const Documents& gold);

}  // namespace kdlab
