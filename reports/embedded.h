#pragma once

#include <string_view>

/// The files of templates/, compiled in.
namespace kdlab::embedded {

extern const std::string_view page_html;  // a std::format string; page.cpp fills its fields
extern const std::string_view page_css;
extern const std::string_view page_js;
extern const std::string_view annotated_html;  // likewise, for views.cpp
extern const std::string_view annotated_js;
extern const std::string_view latex_head;

}  // namespace kdlab::embedded
