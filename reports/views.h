#pragma once

// Annotated documents for people to look at.

#include "datasets/formats/formats.h"

namespace kdlab {

/// A page that draws them as the error browser does.
std::string annotated_page(const Documents& documents);

/// The formats "html", which is that page, and "text", for a terminal. Null for any other name.
const Format* view_named(std::string_view name);

}  // namespace kdlab
