// Opens the database, and brings its schema up to date.

#include "framework/store/database.h"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>
#include <unistd.h>

#include <format>

#include "datasets/io/input_error.h"
#include "framework/store/answer_rows.h"
#include "framework/store/schema.h"

namespace kdlab {
namespace {

constexpr int busy_milliseconds = 120'000;
constexpr int schema_version = schema_steps.size();

/// 0 for a file that holds nothing yet.
int checked_version(SQLite::Database& sql) {
  SQLite::Statement header(sql,
                           "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) "
                           "FROM pragma_user_version, pragma_application_id");
  header.executeStep();
  const int version = header.getColumn(0);
  if (header.getColumn(1).getInt() != application_id && (version != 0 || header.getColumn(2).getInt() != 0)) {
    throw InputError(sql.getFilename() + " is not a kdlab database");
  }
  if (version > schema_version) {
    throw InputError(
        std::format("{} is from a newer kdlab: its schema is version {}, and this one knows up to {}",
                    sql.getFilename(), version, schema_version));
  }
  return version;
}

void migrate(SQLite::Database& sql) {
  SQLite::Transaction transaction(sql, SQLite::TransactionBehavior::IMMEDIATE);
  const int found = checked_version(sql);
  for (int version = found; version < schema_version; ++version) sql.exec(schema_steps.at(version));
  if (found == 1) score_stored_predictions(sql);
  sql.exec(
      std::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, schema_version));
  transaction.commit();
}

// The journal is SQLite's default one and not WAL, which does not work on network file systems. A reader too
// opens the file for writing where it may, since it must be able to undo the transaction of a writer that was
// killed.
std::unique_ptr<SQLite::Database> connect(const std::string& file) {
  const int flags = SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX;
  return std::make_unique<SQLite::Database>(file, flags, busy_milliseconds);
}

/// SQLite needs the folder too, for its journal.
bool may_write(const std::filesystem::path& file) {
  return access(file.c_str(), W_OK) == 0 && access(file.parent_path().c_str(), W_OK) == 0;
}

/// So that an older database can be read where it cannot be migrated.
std::unique_ptr<SQLite::Database> copy_in_memory(SQLite::Database& sql) {
  auto copy = connect(":memory:");
  SQLite::Backup(*copy, sql).executeStep();
  return copy;
}

}  // namespace

Database::Database(std::filesystem::path results, Access access) : results_(std::move(results)) {
  if (results_.empty() || (std::filesystem::exists(results_) && !std::filesystem::is_directory(results_))) {
    throw InputError(std::format("the results folder '{}' is not a folder", results_.string()));
  }
  const std::string file = std::filesystem::absolute(results_ / "results.sqlite");
  const bool writing = access == Access::write;
  if (writing) std::filesystem::create_directories(results_);
  try {
    if (writing || std::filesystem::exists(file)) sql_ = connect(file);
    const int version = sql_ ? checked_version(*sql_) : 0;
    if (version == 0 && !writing) sql_ = connect(":memory:");
    if (version > 0 && version < schema_version && !writing && !may_write(file)) sql_ = copy_in_memory(*sql_);
    if (version < schema_version) migrate(*sql_);
    sql_->exec(writing ? "PRAGMA foreign_keys = ON" : "PRAGMA query_only = ON");
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() == SQLITE_NOTADB || error.getErrorCode() == SQLITE_CORRUPT) {
      throw InputError(
          std::format("{}: {}. Move it away, and `kdlab runs list` rebuilds it from the runs' folders", file,
                      error.what()));
    }
    throw std::runtime_error(std::format("cannot open {}: {}", file, error.what()));
  }
}

Database::~Database() = default;

}  // namespace kdlab
