#pragma once

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include <string>

namespace kdlab {

/// A statement with its parameters bound.
template <class... Values>
SQLite::Statement statement(const SQLite::Database& sql, const std::string& text, const Values&... values) {
  SQLite::Statement bound(sql, text);
  if constexpr (sizeof...(values) > 0) SQLite::bind(bound, values...);
  return bound;
}

/// Runs a prepared statement once more, with these parameters.
template <class... Values>
void execute(SQLite::Statement& prepared, const Values&... values) {
  prepared.reset();
  SQLite::bind(prepared, values...);
  prepared.exec();
}

}  // namespace kdlab
