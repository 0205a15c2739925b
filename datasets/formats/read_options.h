#pragma once

#include <string>
#include <vector>

namespace kdlab {

/// What a corpus's files do not say themselves.
struct ReadOptions {
  std::string format;                  // a format's name; empty to tell it from each file
  bool skip_invalid = false;           // invalid lines and records are counted, in place of being refused
  std::vector<std::string> tag_names;  // what the tags 0, 1, 2... stand for
  std::vector<std::string> columns;    // "token", "tag" or "-" for each; empty to tell them from the file
  bool text_only = false;              // the annotations will not be used, so a file may lack them
  bool operator==(const ReadOptions&) const = default;
};

}  // namespace kdlab
