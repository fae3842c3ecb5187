#include "support/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>

#include "support/check.hpp"
#include "support/folders.hpp"

namespace heddle::inline support {
namespace {

namespace fs = std::filesystem;

/// 64-bit FNV-1a.
class Digest {
 public:
  void add(std::string_view bytes) {
    std::uint64_t hash = hash_;
    for (const unsigned char byte : bytes) hash = (hash ^ byte) * prime;
    hash_ = hash;
  }
  [[nodiscard]] std::string text() const { return fmt::format("fnv1a64:{:016x}", hash_); }

 private:
  static constexpr std::uint64_t offset_basis = 0xcbf2'9ce4'8422'2325;
  static constexpr std::uint64_t prime = 0x100'0000'01b3;

  std::uint64_t hash_ = offset_basis;
};

}  // namespace

void require_file(const fs::path& path) {
  if (access(path.c_str(), R_OK) != 0)
    throw UserError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  if (!fs::is_regular_file(path))
    throw UserError(fmt::format("cannot read {}: it is not a file", path.string()));
}

std::string read_file(const fs::path& path, std::size_t limit) {
  constexpr std::size_t mebibyte = 1 << 20;
  require_file(path);
  const std::size_t size = fs::file_size(path);
  if (size > limit)
    throw UserError(fmt::format("{} is larger than the limit of {} MiB", path.string(), limit / mebibyte));
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), static_cast<std::streamsize>(size));
  if (!file) throw UserError("cannot read " + path.string());
  return bytes;
}

std::string digest_of(std::string_view bytes) {
  Digest digest;
  digest.add(bytes);
  return digest.text();
}

std::optional<std::string> hash_of_file(const fs::path& path) {
  if (access(path.c_str(), R_OK) != 0 || !fs::is_regular_file(path)) return std::nullopt;
  constexpr std::size_t block_size = 1 << 16;
  std::array<char, block_size> block;
  std::ifstream file(path, std::ios::binary);
  Digest digest;
  while (file) {
    file.read(block.data(), block.size());
    digest.add({block.data(), static_cast<std::size_t>(file.gcount())});
  }
  if (!file.eof()) return std::nullopt;
  return digest.text();
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "heddle-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw UserError(fmt::format("cannot make {}: {}", name, std::strerror(errno)));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  empty_folder(path_);
  rmdir(path_.c_str());
}

}  // namespace heddle::inline support
