#include "framework/encoder/pickle.h"

#include <format>

namespace kdlab {
namespace {

// A large encoder takes some 20,000 steps, and has no name of 200 bytes. These bound time and memory.
constexpr std::size_t most_pickle_steps = 1'000'000;
constexpr std::size_t longest_pickle_text = 4096;

constexpr std::string_view ordered_dict = "collections.OrderedDict";

/// Those that torch.save writes, with protocols 2 to 5. Python's pickletools module describes each.
enum class Opcode : unsigned char {
  proto = 0x80,
  frame = 0x95,
  stop = '.',
  mark = '(',
  none = 'N',
  new_true = 0x88,
  new_false = 0x89,
  bin_int = 'J',
  bin_int1 = 'K',
  bin_int2 = 'M',
  long1 = 0x8a,
  bin_float = 'G',
  bin_string = 'T',
  short_bin_string = 'U',
  bin_unicode = 'X',
  short_bin_unicode = 0x8c,
  empty_list = ']',
  empty_tuple = ')',
  tuple = 't',
  tuple1 = 0x85,
  tuple2 = 0x86,
  tuple3 = 0x87,
  empty_dict = '}',
  append = 'a',
  appends = 'e',
  set_item = 's',
  set_items = 'u',
  bin_put = 'q',
  long_bin_put = 'r',
  memoize = 0x94,
  bin_get = 'h',
  long_bin_get = 'j',
  global = 'c',
  stack_global = 0x93,
  reduce = 'R',
  build = 'b',
  bin_persistent_id = 'Q',
};

void require_of_pickle(bool condition) {
  if (!condition) throw InputError("its pickle is damaged, or is not a dict of tensors");
}

}  // namespace

const PickleValue& PickleValue::as(Kind wanted) const {
  require_of_pickle(kind == wanted);
  return *this;
}

const PickleValue& PickleValue::item(std::size_t index, Kind wanted) const {
  require_of_pickle(index < items.size());
  return items[index]->as(wanted);
}

Pickle::Pickle(ByteReader& input, const std::set<std::string>& allowed) : allowed_(allowed) {
  allowed_.emplace(ordered_dict);
  while (!root_) execute(input.read<unsigned char>(), input);
}

void Pickle::execute(unsigned char opcode, ByteReader& input) {
  using Kind = PickleValue::Kind;
  using std::uint8_t, std::uint16_t, std::uint32_t;
  spend(1);
  // clang-format off
  switch (static_cast<Opcode>(opcode)) {
    case Opcode::proto:             input.skip(1); break;
    case Opcode::frame:             input.skip(8); break;
    case Opcode::stop:              root_ = &top(); break;
    case Opcode::mark:              marks_.push_back(stack_.size()); break;
    case Opcode::none:              push({}); break;
    case Opcode::bin_float:         input.skip(8); push({}); break;
    case Opcode::new_true:          push_integer(1); break;
    case Opcode::new_false:         push_integer(0); break;
    case Opcode::bin_int:           push_integer(input.read<std::int32_t>()); break;
    case Opcode::bin_int1:          push_integer(input.read<uint8_t>()); break;
    case Opcode::bin_int2:          push_integer(input.read<uint16_t>()); break;
    case Opcode::long1:             push_long(input.take(input.read<uint8_t>())); break;
    case Opcode::bin_string:
    case Opcode::bin_unicode:       push_text(input.take(input.read<uint32_t>())); break;
    case Opcode::short_bin_string:
    case Opcode::short_bin_unicode: push_text(input.take(input.read<uint8_t>())); break;
    case Opcode::empty_list:
    case Opcode::empty_tuple:       push({.kind = Kind::sequence}); break;
    case Opcode::tuple:             push({.kind = Kind::sequence, .items = pop_to_mark()}); break;
    case Opcode::tuple1:            push({.kind = Kind::sequence, .items = pop(1)}); break;
    case Opcode::tuple2:            push({.kind = Kind::sequence, .items = pop(2)}); break;
    case Opcode::tuple3:            push({.kind = Kind::sequence, .items = pop(3)}); break;
    case Opcode::empty_dict:        push({.kind = Kind::dict}); break;
    case Opcode::append:            extend(Kind::sequence, pop(1)); break;
    case Opcode::appends:           extend(Kind::sequence, pop_to_mark()); break;
    case Opcode::set_item:          extend(Kind::dict, pop(2)); break;
    case Opcode::set_items:         extend(Kind::dict, pop_to_mark()); break;
    case Opcode::bin_put:           memo_[input.read<uint8_t>()] = &top(); break;
    case Opcode::long_bin_put:      memo_[input.read<uint32_t>()] = &top(); break;
    case Opcode::memoize:           memo_.emplace(memo_.size(), &top()); break;
    case Opcode::bin_get:           recall(input.read<uint8_t>()); break;
    case Opcode::long_bin_get:      recall(input.read<uint32_t>()); break;
    case Opcode::build:             pop(1); break;  // an object's attributes, such as a state dict's _metadata
      // clang-format on
    case Opcode::global: {
      const std::string_view module = input.line();
      push_global(module, input.line());
      break;
    }
    case Opcode::stack_global: {
      const Items names = pop(2);
      push_global(names[0]->as(Kind::text).text, names[1]->as(Kind::text).text);
      break;
    }
    case Opcode::reduce: {
      const Items call = pop(2);
      push_call(call[0]->as(Kind::global), call[1]->as(Kind::sequence));
      break;
    }
    case Opcode::bin_persistent_id:
      push({.kind = Kind::persistent_id, .items = pop(1)[0]->as(Kind::sequence).items});
      break;
    default:
      throw InputError(std::format(
          "its pickle has the opcode {:#04x}, which tensors and plain containers do not need", opcode));
  }
}

void Pickle::push(PickleValue value) {
  spend(value.items.size());
  stack_.push_back(&values_.emplace_back(std::move(value)));
}

void Pickle::push_integer(std::int64_t number) {
  push({.kind = PickleValue::Kind::integer, .number = number});
}

void Pickle::push_long(std::string_view bytes) {
  if (bytes.size() > sizeof(std::int64_t)) return push({});
  std::string widened(bytes);  // little-endian, in two's complement
  widened.resize(sizeof(std::int64_t), !bytes.empty() && (bytes.back() & 0x80) != 0 ? '\xff' : '\0');
  push_integer(ByteReader(widened).read<std::int64_t>());
}

void Pickle::push_text(std::string_view text) {
  require_of_pickle(text.size() <= longest_pickle_text);
  push({.kind = PickleValue::Kind::text, .text = std::string(text)});
}

void Pickle::push_global(std::string_view module, std::string_view name) {
  const std::string global = std::format("{}.{}", module, name);
  if (!allowed_.contains(global)) {
    throw InputError(std::format(
        "its pickle asks for {:.200}, and kdlab reads only tensors and plain containers", global));
  }
  push({.kind = PickleValue::Kind::global, .text = global});
}

void Pickle::push_call(const PickleValue& function, const PickleValue& arguments) {
  using enum PickleValue::Kind;
  if (function.text != ordered_dict)
    return push({.kind = call, .text = function.text, .items = arguments.items});
  Items entries;
  // Python 3 fills an OrderedDict afterwards. Python 2 gave it a list of [key, value] lists.
  if (!arguments.items.empty()) {
    for (const PickleValue* pair : arguments.item(0, sequence).items) {
      require_of_pickle(pair->items.size() == 2);
      entries.insert(entries.end(), pair->items.begin(), pair->items.end());
    }
  }
  push({.kind = dict, .items = entries});
}

void Pickle::recall(std::size_t key) {
  require_of_pickle(memo_.contains(key));
  stack_.push_back(memo_.at(key));
}

void Pickle::extend(PickleValue::Kind kind, const Items& items) {
  require_of_pickle(top().kind == kind && (kind != PickleValue::Kind::dict || items.size() % 2 == 0));
  top().items.insert(top().items.end(), items.begin(), items.end());
}

PickleValue& Pickle::top() {
  require_of_pickle(!stack_.empty());
  return *stack_.back();
}

Pickle::Items Pickle::pop(std::size_t count) {
  require_of_pickle(count <= stack_.size());
  Items items(stack_.end() - count, stack_.end());
  stack_.resize(stack_.size() - count);
  return items;
}

Pickle::Items Pickle::pop_to_mark() {
  require_of_pickle(!marks_.empty() && marks_.back() <= stack_.size());
  const std::size_t count = stack_.size() - marks_.back();
  marks_.pop_back();
  return pop(count);
}

void Pickle::spend(std::size_t steps) {
  steps_ += steps;
  if (steps_ > most_pickle_steps) throw InputError("its pickle is too large to be an encoder's");
}

}  // namespace kdlab
