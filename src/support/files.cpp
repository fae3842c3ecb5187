#include "support/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "support/check.hpp"

namespace heddle::inline support {

namespace fs = std::filesystem;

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
  constexpr std::uint64_t fnv_offset_basis = 0xcbf2'9ce4'8422'2325;
  constexpr std::uint64_t fnv_prime = 0x100'0000'01b3;
  std::uint64_t hash = fnv_offset_basis;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * fnv_prime;
  return fmt::format("fnv1a64:{:016x}", hash);
}

std::optional<std::string> hash_of_file(const fs::path& path) {
  if (access(path.c_str(), R_OK) != 0 || !fs::is_regular_file(path)) return std::nullopt;
  return digest_of(read_file(path));
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "heddle-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw UserError(fmt::format("cannot make {}: {}", name, std::strerror(errno)));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace heddle::inline support
