#pragma once

// What the readers of JSON formats share. A file is a list of records, or has one on each line.

#include <functional>
#include <nlohmann/json.hpp>

#include "datasets/document.h"
#include "datasets/io/problems.h"

namespace kdlab::json_records {

// Not ordered: that kind is slower to search.
using Json = nlohmann::json;
using Keys = std::initializer_list<const char*>;

/// Calls `read` with each record and the line in which it starts, until that returns false. Reports a record
/// that is no JSON object, is too large or too deep, or on which `read` throws.
void each_record(std::string_view text, std::string_view file, Problems& problems,
                 const std::function<bool(const Json&, std::size_t line)>& read);

/// The same for a format whose every record is a document. `read` fills it, or leaves it without text.
Documents record_documents(std::string_view text, std::string_view file, Problems& problems,
                           const std::function<void(const Json&, Document&)>& read);

/// The first of the keys that the object has, with a value that is not null or an empty list; else null. Null
/// keys are passed over.
const char* first_key(const Json& object, Keys keys);

/// The value of that key. Throws InputError if there is none.
const Json& value_at(const Json& object, Keys keys);

/// The list under that key, or an empty one if there is none.
const Json& list_at(const Json& object, Keys keys);

/// The first element of that list; null JSON if there is none. It never throws, so it can tell formats apart.
const Json& first_item(const Json& object, Keys keys);

/// A label or an id: one line of text without tabs, or a whole number.
std::string name_from(const Json& value);

/// An offset or an index.
int index_from(const Json& value);

/// The strings of a list, which they must not outlive.
std::vector<std::string_view> strings_from(const Json& list);

/// Throws InputError if the record has what look like annotations under a key other than `read`.
void refuse_other_annotations(const Json& record, Keys read);

/// One line of JSON. Bytes that are not UTF-8, as a file's name may have, are replaced.
std::string json_line(const nlohmann::ordered_json& value);

/// A list with each of these on a line.
std::string json_list(const std::vector<std::string>& lines);

}  // namespace kdlab::json_records
