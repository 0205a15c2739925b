#pragma once

#include <string>
#include <vector>

#include "framework/config/tables.h"

namespace kdlab {

/// Throws InputError with the place at which the node was written.
[[noreturn]] void refuse(const toml::node& node, const std::string& fault);

/// Reads a table's keys into variables, leaving alone those whose key is absent. Faults are InputErrors.
class TableReader {
 public:
  /// `name` is what stands before the keys in messages.
  TableReader(const toml::table& table, std::string name) : table_(table), name_(std::move(name)) {}

  /// Null if the key is absent.
  const toml::node* find(const std::string& key);
  void read(const std::string& key, bool& value);
  void read(const std::string& key, int& value, int least, int most = 1'000'000'000);
  void read(const std::string& key, double& value, double least, double most);
  /// With no `choices`, any string is accepted.
  void read(const std::string& key, std::string& value, const std::vector<std::string>& choices = {});
  void read(const std::string& key, std::vector<std::string>& values);

  /// Throws if the table has a key that was never asked for.
  void refuse_leftovers() const;

 private:
  void require(bool holds, const std::string& key, const std::string& expected) const;

  const toml::table& table_;
  std::string name_;
  std::vector<std::string> known_;
};

}  // namespace kdlab
