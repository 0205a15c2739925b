#pragma once

#include <map>
#include <string_view>

namespace kdlab {

/// The bytes of each member of a zip archive, by name, as views into the archive. torch.save never
/// compresses, so a compressed member is an InputError, as is a damaged archive.
std::map<std::string_view, std::string_view> zip_members(std::string_view archive);

}  // namespace kdlab
