#pragma once

// Python's pickle format, read as data. A pickle is a program for a stack machine, and may ask to call any
// function. Nothing is called here: a call is only written down.

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "framework/encoder/byte_reader.h"

namespace kdlab {

struct PickleValue {
  enum class Kind { other, integer, text, sequence, dict, global, call, persistent_id };

  Kind kind = Kind::other;  // `other` is None, a float or an integer of more than 64 bits
  std::int64_t number = 0;
  std::string text;  // also the name of a global, or of the one that is called: "torch.FloatStorage"
  /// A sequence's items, a call's arguments, a persistent id's fields, or a dict's keys and values in turn.
  std::vector<const PickleValue*> items;

  /// These throw InputError if the value is of another kind, or has no such item.
  const PickleValue& as(Kind wanted) const;
  const PickleValue& item(std::size_t index, Kind wanted) const;
};

class Pickle {
 public:
  /// Reads one pickle, and leaves `input` behind it. A function or class other than collections.OrderedDict
  /// and the `allowed` ones is an InputError.
  Pickle(ByteReader& input, const std::set<std::string>& allowed);
  Pickle(const Pickle&) = delete;
  Pickle& operator=(const Pickle&) = delete;

  const PickleValue& root() const { return *root_; }
  /// Every value in it, wherever it stands.
  const std::deque<PickleValue>& values() const { return values_; }

 private:
  using Items = std::vector<const PickleValue*>;

  void execute(unsigned char opcode, ByteReader& input);
  void push(PickleValue value);
  void push_integer(std::int64_t number);
  void push_long(std::string_view bytes);
  void push_text(std::string_view text);
  void push_global(std::string_view module, std::string_view name);
  void push_call(const PickleValue& function, const PickleValue& arguments);
  void recall(std::size_t key);
  void extend(PickleValue::Kind kind, const Items& items);
  PickleValue& top();
  Items pop(std::size_t count);
  Items pop_to_mark();
  void spend(std::size_t steps);

  std::set<std::string> allowed_;
  std::deque<PickleValue> values_;
  std::vector<PickleValue*> stack_;
  std::vector<std::size_t> marks_;  // heights of the stack
  std::map<std::size_t, PickleValue*> memo_;
  std::size_t steps_ = 0;
  const PickleValue* root_ = nullptr;
};

}  // namespace kdlab
