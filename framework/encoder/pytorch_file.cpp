// torch.save writes a pickle, and apart from it the storages: flat arrays of which the tensors are views. The
// pickle refers to one by a persistent id: ("storage", class, key, device, elements).

#include "framework/encoder/pytorch_file.h"

#include <algorithm>
#include <format>

#include "framework/encoder/pickle.h"
#include "framework/encoder/zip_members.h"

namespace kdlab {
namespace {

using PickleKind = PickleValue::Kind;
using Storages = std::map<std::string, std::string_view>;  // the bytes of each, by key

const std::map<std::string, std::string> storage_types{
    {"torch.DoubleStorage", "F64"},    {"torch.FloatStorage", "F32"}, {"torch.HalfStorage", "F16"},
    {"torch.BFloat16Storage", "BF16"}, {"torch.LongStorage", "I64"},  {"torch.IntStorage", "I32"},
    {"torch.ShortStorage", "I16"},     {"torch.CharStorage", "I8"},   {"torch.ByteStorage", "U8"},
    {"torch.BoolStorage", "BOOL"}};

// Both kinds of tensor begin with the arguments (storage, offset, shape, strides), and a parameter with a
// tensor.
constexpr char rebuild_parameter[] = "torch._utils._rebuild_parameter";

std::set<std::string> tensor_globals() {
  std::set<std::string> names{"torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2",
                              rebuild_parameter};
  for (const auto& [name, type] : storage_types) names.insert(name);
  return names;
}

const std::string& storage_key(const PickleValue& id) { return id.item(2, PickleKind::text).text; }

const std::string& storage_type(const PickleValue& id) {
  const auto found = storage_types.find(id.item(1, PickleKind::global).text);
  if (found == storage_types.end()) throw InputError("a storage in it has no type");
  return found->second;
}

StoredTensor locate_tensor(const std::string& name, const PickleValue& call, const Storages& storages,
                           std::string_view file) {
  const auto require = [&](bool condition, std::string_view fault) {
    if (!condition) throw InputError(std::format("tensor {} {}", name, fault));
  };
  const PickleValue& id = call.item(0, PickleKind::persistent_id);
  require(storages.contains(storage_key(id)), "has no storage");
  // Before PyTorch 0.4.1, a sixth field could make the storage a part of another.
  require(id.items.size() < 6 || id.items[5]->items.empty(), "is in a view of a storage");
  const std::string_view storage = storages.at(storage_key(id));
  StoredTensor tensor{.type = storage_type(id)};
  const std::size_t element = element_sizes.at(tensor.type);

  const auto count = [&](const PickleValue& list, std::size_t index) {
    const std::int64_t number = list.item(index, PickleKind::integer).number;
    require(number >= 0 && number >> 40 == 0, "has an impossible shape or offset");
    return number;
  };
  const PickleValue& shape = call.item(2, PickleKind::sequence);
  require(shape.items.size() <= 8, "has too many dimensions");
  // These are exact in a double as far as a file can reach, and cannot overflow it.
  double elements = 1;
  double reach = 1;  // from its first element to its last
  for (std::size_t i = 0; i < shape.items.size(); ++i) {
    tensor.shape.push_back(count(shape, i));
    tensor.strides.push_back(count(call.item(3, PickleKind::sequence), i));
    elements *= tensor.shape[i];
    reach += (tensor.shape[i] - 1.0) * tensor.strides[i];
  }
  if (elements == 0) return {.type = tensor.type, .shape = tensor.shape};
  const std::int64_t first = count(call, 1);
  require((first + reach) * element <= storage.size(), "reaches past the end of its storage");
  require(elements * element <= file.size(), "is larger than the file");
  tensor.offset = storage.data() - file.data() + first * element;
  tensor.size = static_cast<std::size_t>(reach) * element;
  return tensor;
}

StoredTensors locate_tensors(const Pickle& pickle, const Storages& storages, std::string_view file) {
  const PickleValue& dict = pickle.root().as(PickleKind::dict);
  StoredTensors tensors;
  for (std::size_t i = 0; i < dict.items.size(); i += 2) {
    const PickleValue& value = *dict.items[i + 1];
    if (value.kind != PickleKind::call) continue;
    const std::string& name = dict.item(i, PickleKind::text).text;
    const PickleValue& call = value.text == rebuild_parameter ? value.item(0, PickleKind::call) : value;
    tensors[name] = locate_tensor(name, call, storages, file);
  }
  return tensors;
}

/// The archive has one folder, with data.pkl and a member data/KEY for each storage.
StoredTensors parse_zip_form(std::string_view file) {
  std::string_view pickled;
  Storages storages;
  for (const auto& [path, bytes] : zip_members(file)) {
    const std::string_view name = path.substr(path.find('/') + 1);
    if (name == "byteorder" && bytes != "little") throw InputError("its numbers are not little-endian");
    if (name == "data.pkl") pickled = bytes;
    if (name.starts_with("data/")) storages.emplace(name.substr(5), bytes);
  }
  if (pickled.empty()) throw InputError("it is a zip archive without data.pkl");
  ByteReader input(pickled);
  return locate_tensors(Pickle(input, tensor_globals()), storages, file);
}

/// Five pickles: a magic number, a version, facts of the machine, the dict, and a list of keys. Then, for
/// each key, a storage's number of elements and its bytes.
StoredTensors parse_older_form(std::string_view file) {
  ByteReader input(file);
  for (int preamble = 0; preamble < 3; ++preamble) const Pickle skipped(input, {});
  const Pickle pickle(input, tensor_globals());
  std::map<std::string, std::size_t> element_size_of_key;
  for (const PickleValue& value : pickle.values()) {
    if (value.kind != PickleKind::persistent_id) continue;
    element_size_of_key[storage_key(value)] = element_sizes.at(storage_type(value));
  }
  Storages storages;
  const Pickle keys(input, {});
  for (const PickleValue* listed : keys.root().as(PickleKind::sequence).items) {
    const std::string& key = listed->as(PickleKind::text).text;
    if (!element_size_of_key.contains(key)) throw InputError("it has a storage that belongs to no tensor");
    const std::uint64_t elements = std::min<std::uint64_t>(input.read<std::uint64_t>(), file.size());
    storages[key] = input.take(elements * element_size_of_key.at(key));
  }
  return locate_tensors(pickle, storages, file);
}

}  // namespace

StoredTensors parse_pytorch_file(std::string_view file) {
  constexpr std::string_view magic_number = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
  if (file.starts_with("PK\3\4")) return parse_zip_form(file);
  if (file.substr(0, 32).find(magic_number) != std::string_view::npos) return parse_older_form(file);
  throw InputError("it is truncated or not a PyTorch file");
}

}  // namespace kdlab
