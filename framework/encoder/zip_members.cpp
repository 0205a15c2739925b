// An archive is its members, each behind a local header; a directory of them; and an end record that locates
// the directory. Zip64 repeats in 64 bits the fields that outgrow their size.

#include "framework/encoder/zip_members.h"

#include <cstdint>
#include <format>

#include "framework/encoder/byte_reader.h"

namespace kdlab {
namespace {

using std::uint16_t, std::uint32_t, std::uint64_t;

/// A reader just past the signature of the record at `offset`.
ByteReader zip_record(std::string_view archive, uint64_t offset, std::string_view signature) {
  ByteReader reader(archive);
  if (reader.skip(offset).take(4) != signature) throw InputError("its zip archive is damaged");
  return reader;
}

std::string_view zip_directory(std::string_view archive) {
  constexpr std::size_t end_size = 22, longest_comment = 0xffff, locator_size = 20;
  const std::size_t end = archive.rfind("PK\5\6");
  if (end == std::string_view::npos || archive.size() - end > end_size + longest_comment) {
    throw InputError("it is truncated: its zip archive has no end");
  }
  ByteReader record = zip_record(archive, end, "PK\5\6").skip(8);
  uint64_t size = record.read<uint32_t>();
  uint64_t offset = record.read<uint32_t>();
  record.skip(record.read<uint16_t>());  // the comment
  if (end >= locator_size && archive.substr(end - locator_size).starts_with("PK\6\7")) {
    const auto wide_end = zip_record(archive, end - locator_size, "PK\6\7").skip(4).read<uint64_t>();
    record = zip_record(archive, wide_end, "PK\6\6").skip(36);
    size = record.read<uint64_t>();
    offset = record.read<uint64_t>();
  }
  return ByteReader(archive).skip(offset).take(size);
}

/// The Zip64 block among a member's extra fields, or nothing.
ByteReader zip64_fields(ByteReader extra) {
  while (!extra.done()) {
    const auto kind = extra.read<uint16_t>();
    const std::string_view block = extra.take(extra.read<uint16_t>());
    if (kind == 1) return ByteReader(block);
  }
  return extra;
}

}  // namespace

std::map<std::string_view, std::string_view> zip_members(std::string_view archive) {
  std::map<std::string_view, std::string_view> members;
  for (ByteReader directory(zip_directory(archive)); !directory.done();) {
    ByteReader entry = zip_record(directory.take(46), 0, "PK\1\2");
    const auto method = entry.skip(6).read<uint16_t>();
    uint64_t packed_size = entry.skip(8).read<uint32_t>();
    uint64_t size = entry.read<uint32_t>();
    const std::string_view name = directory.take(entry.read<uint16_t>());
    ByteReader wide = zip64_fields(ByteReader(directory.take(entry.read<uint16_t>())));
    directory.skip(entry.read<uint16_t>());  // the comment
    uint64_t offset = entry.skip(8).read<uint32_t>();
    for (uint64_t* field : {&size, &packed_size, &offset}) {
      if (*field == 0xffffffff) *field = wide.read<uint64_t>();
    }
    if (method != 0) throw InputError(std::format("its member {} is compressed", name));

    ByteReader local = zip_record(archive, offset, "PK\3\4").skip(22);
    const auto name_size = local.read<uint16_t>();
    const auto extra_size = local.read<uint16_t>();
    members[name] = local.skip(name_size + extra_size).take(size);
  }
  return members;
}

}  // namespace kdlab
