#include "commands/kept_program.hpp"

#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "runner/command.hpp"
#include "runner/java/java.hpp"
#include "support/check.hpp"
#include "support/file_names.hpp"

namespace heddle::commands {
namespace {

namespace fs = std::filesystem;

/// The x86-64 ABI fixes this path.
constexpr const char* dynamic_linker = "/lib64/ld-linux-x86-64.so.2";
constexpr std::string_view runtime_name = "libheddle-rt.so";
constexpr std::string_view libraries_suffix = "-libraries";
constexpr std::string_view system_folders[] = {"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"};

/// As `ldd` prints it: a line `NAME => PATH (ADDRESS)`, `PATH (ADDRESS)` or `NAME => not found` for each
/// library. None of the program's code runs. Empty if the dynamic linker cannot tell.
std::string list_of_libraries(const fs::path& executable) {
  if (access(dynamic_linker, X_OK) != 0) return "";
  // `$ORIGIN` in a run path is the folder of the file, and not of a link to it.
  runner::Command command({dynamic_linker, fs::canonical(executable)}, {},
                          {"LD_TRACE_LOADED_OBJECTS=1", "LC_ALL=C"});
  return command.wait().output;
}

/// Empty if the line names no file.
fs::path path_in(std::string_view line) {
  constexpr std::string_view arrow = " => ";
  const std::size_t address = line.rfind(" (0x");
  if (!line.starts_with('\t') || address == std::string_view::npos) return {};
  line = line.substr(1, address - 1);
  if (const std::size_t at = line.find(arrow); at != std::string_view::npos)
    line.remove_prefix(at + arrow.size());
  // The kernel's vDSO has a name and no file.
  return line.find('/') == std::string_view::npos ? fs::path() : fs::path(line).lexically_normal();
}

bool is_on_every_machine(const fs::path& library) {
  const auto holds_it = [&](std::string_view folder) { return library.native().starts_with(folder); };
  return library.filename() == runtime_name || std::ranges::any_of(system_folders, holds_it);
}

void add_class_path_entry(const fs::path& entry, Libraries& libraries) {
  const fs::path name = kept_name(digest_of(entry.native()));
  if (fs::is_regular_file(entry)) libraries.emplace(name, entry);
  std::error_code ignored;
  fs::recursive_directory_iterator file(entry, fs::directory_options::skip_permission_denied, ignored);
  for (; file != end(file); ++file) {
    const fs::path& path = file->path();
    // The folder may hold an output folder, with the copies of an earlier check.
    if (path.native().ends_with(libraries_suffix)) file.disable_recursion_pending();
    if (path.extension() == ".class" && file->is_regular_file(ignored))
      libraries.emplace(name / path.lexically_relative(entry), path);
  }
}

/// All zeros if the record is not inside the file.
template <class Record>
Record record_at(std::string_view file, std::uint64_t offset) {
  Record record = {};
  if (offset <= file.size() && sizeof record <= file.size() - offset)
    std::memcpy(&record, file.data() + offset, sizeof record);
  return record;
}

/// A library with no soname is needed by the path that it was linked with, and the dynamic linker searches
/// only for bare names. This points each `DT_NEEDED` entry at the last part of its path.
void drop_folders_of_needed_libraries(std::string& file) {
  if (!file.starts_with(ELFMAG)) return;
  const auto header = record_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](std::size_t number) {
    return record_at<Elf64_Shdr>(file, header.e_shoff + number * sizeof(Elf64_Shdr));
  };
  for (std::size_t number = 0; number < header.e_shnum; number++) {
    const Elf64_Shdr dynamic = section(number);
    if (dynamic.sh_type != SHT_DYNAMIC) continue;
    const std::uint64_t strings = section(dynamic.sh_link).sh_offset;
    for (std::uint64_t at = dynamic.sh_offset;; at += sizeof(Elf64_Dyn)) {
      auto entry = record_at<Elf64_Dyn>(file, at);
      if (entry.d_tag == DT_NULL) return;
      if (entry.d_tag != DT_NEEDED || strings + entry.d_un.d_val >= file.size()) continue;
      const std::size_t slash = std::string_view(file.c_str() + (strings + entry.d_un.d_val)).rfind('/');
      if (slash == std::string_view::npos) continue;
      entry.d_un.d_val += slash + 1;
      std::memcpy(file.data() + at, &entry, sizeof entry);
    }
  }
}

/// Returns the copy.
fs::path relocate(const fs::path& file, const fs::path& folder) {
  std::string bytes = read_file(file);
  drop_folders_of_needed_libraries(bytes);
  fs::path copy = fs::absolute(folder) / file.filename();
  std::ofstream stream(copy, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) throw UserError("cannot write " + copy.string());
  fs::permissions(copy, fs::perms::owner_all);
  return copy;
}

}  // namespace

std::string kept_name(const std::string& hash) {
  return fs::path(hash.substr(hash.find(':') + 1)).filename();
}

fs::path libraries_folder_of(const fs::path& kept_executable) {
  return kept_executable.native() + std::string(libraries_suffix);
}

std::optional<fs::path> find_kept_program(const fs::path& output_folder, const std::string& hash) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(output_folder, ignored)) {
    // The folder has a number if a file of the user's had its name.
    if (!entry.path().filename().native().starts_with(program_folder_name)) continue;
    fs::path executable = entry.path() / kept_name(hash);
    if (hash_of_file(executable) == hash) return executable;
  }
  return std::nullopt;
}

Libraries kept_libraries(const fs::path& kept_executable) {
  const fs::path folder = libraries_folder_of(kept_executable);
  Libraries libraries;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, ignored))
    if (entry.is_regular_file(ignored) && !is_macos_side_file(entry))
      libraries.emplace(entry.path().lexically_relative(folder), entry.path());
  return libraries;
}

Libraries own_libraries(const fs::path& executable) {
  Libraries libraries;
  if (runner::is_java_program(executable)) {
    for (const fs::path& entry : runner::class_path_of(executable)) add_class_path_entry(entry, libraries);
    return libraries;
  }
  std::istringstream lines(list_of_libraries(executable));
  for (std::string line; std::getline(lines, line);) {
    const fs::path library = path_in(line);
    if (!library.empty() && !is_on_every_machine(library)) libraries.emplace(library.filename(), library);
  }
  return libraries;
}

bool can_start(const fs::path& executable) {
  if (runner::is_java_program(executable)) return true;
  return access(executable.c_str(), X_OK) == 0 &&
         list_of_libraries(executable).find("not found") == std::string::npos;
}

RelocatedProgram::RelocatedProgram(const fs::path& kept_executable)
    : executable_(relocate(kept_executable, folder())) {
  for (const auto& [name, library] : kept_libraries(kept_executable)) relocate(library, folder());
  fs::create_symlink(runner::own_folder().parent_path() / "lib/heddle" / runtime_name,
                     folder() / runtime_name);
}

}  // namespace heddle::commands
