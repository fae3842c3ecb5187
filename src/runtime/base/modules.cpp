#include "runtime/base/modules.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "runtime/base/containers.hpp"
#include "runtime/base/layout.hpp"

namespace heddle::rt::inline base {
namespace {

/// The sites of one module, and the id of the first.
struct SiteBlock {
  const abi::Module* module;
  std::uint32_t first;

  [[nodiscard]] SiteId id_of(abi::Site site) const {
    return static_cast<SiteId>(first + (site - module->switches));
  }
  [[nodiscard]] std::uint8_t traits_of(abi::Site site) const {
    return module->traits[site - module->switches];
  }
  [[nodiscard]] bool holds(abi::Site site) const {
    return static_cast<Word>(site - module->switches) < module->site_count;
  }
};

/// What was loaded before the first run.
struct Loaded {
  Buffer<LoadedFile, 4096> files;
  Buffer<const abi::Module*, 1 << 20> all_modules;
  Buffer<SiteBlock, 1 << 20> blocks_by_id;
  Buffer<SiteBlock, 1 << 20> blocks_by_address;
  const SiteBlock* last_block = nullptr;
  std::uint32_t site_count = 1;

  /// The main thread's thread pointer, and the extent of a thread-local block around its pointer.
  Word main_pointer = 0;
  Word bytes_below_pointer = 0;
  Word bytes_above_pointer = 0;
  /// The main thread's copy of the instrumented files' thread-local variables.
  Range main_variables;
};

constinit Loaded loaded;

/// Each file's names start at a multiple of 4 GB.
constexpr unsigned file_name_bits = 32;

void add_library_name(const char* path) {
  auto& libraries = channel->greeting.libraries;
  const Word size = std::strlen(path) + 1;
  if (libraries.size + size > libraries.capacity) die("the program map is too large");
  std::memcpy(libraries.end(), path, size);
  libraries.size += size;
}

void add_module(const abi::Module& module) {
  auto& maps = channel->greeting.maps;
  const auto size = static_cast<std::uint32_t>(module.map_size);
  if (Word{maps.size} + sizeof size + size > maps.capacity) die("the program map is too large");
  std::memcpy(maps.end(), &size, sizeof size);
  std::memcpy(maps.end() + sizeof size, module.map, size);
  maps.size += sizeof size + size;

  loaded.all_modules.push(&module);
  if (module.site_count > 0) {
    const SiteBlock block = {&module, loaded.site_count};
    loaded.blocks_by_id.push(block);
    loaded.blocks_by_address.push(block);
  }
  loaded.site_count += module.site_count;
}

bool add_modules_in(const LoadedFile& file, Range notes, Word alignment) {
  bool found = false;
  for (Word at = notes.address; at + sizeof(ElfW(Nhdr)) <= notes.end();) {
    const auto& note = *pointer_to<const ElfW(Nhdr)>(at);
    const Word name = at + sizeof note;
    const Word content = round_up(name + note.n_namesz, alignment);
    if (note.n_namesz == sizeof "heddle" && std::strcmp(pointer_to<char>(name), "heddle") == 0) {
      if (note.n_type != abi::version) die("part of the program was compiled by another version of heddle");
      add_module(*pointer_to<const abi::Module>(content + *pointer_to<std::int32_t>(content)));
      add_library_name(file.path);
      found = true;
    }
    at = round_up(content + note.n_descsz, alignment);
  }
  return found;
}

/// The least range that holds both.
Range cover(Range a, Range b) {
  if (a.size == 0) return b;
  const Word start = std::min(a.address, b.address);
  return {start, std::max(a.end(), b.end()) - start};
}

int add_file(dl_phdr_info* info, std::size_t /*size*/, void* /*unused*/) {
  LoadedFile file{.path = info->dlpi_name, .base = info->dlpi_addr};
  Word read_only_end = 0;
  Word thread_local_size = 0;
  for (const ElfW(Phdr) & header : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    const Range range = {info->dlpi_addr + header.p_vaddr, header.p_memsz};
    if (header.p_type == PT_NOTE)
      file.instrumented |= add_modules_in(file, range, std::max<Word>(header.p_align, 4));
    if (header.p_type == PT_GNU_RELRO) read_only_end = round_down(range.end(), page_size);
    if (header.p_type == PT_DYNAMIC) file.dynamic = pointer_to<const ElfW(Dyn)>(range.address);
    if (header.p_type == PT_TLS) thread_local_size = range.size;
    if (header.p_type != PT_LOAD) continue;
    file.extent = cover(file.extent, range);
    if ((header.p_flags & PF_X) != 0) file.code = cover(file.code, range);
    if ((header.p_flags & PF_W) == 0) continue;
    file.writable = cover(file.writable, range);
  }
  // Some linkers leave unmapped pages between the two writable segments.
  for (const ElfW(Phdr) & header : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    const Range range = {info->dlpi_addr + header.p_vaddr, header.p_memsz};
    if (header.p_type != PT_LOAD || (header.p_flags & PF_W) == 0 || range.end() <= read_only_end) continue;
    const Word start = std::max(range.address, read_only_end);
    file.writable = {start, file.writable.end() - start};
    break;
  }
  if (file.writable.end() <= read_only_end) file.writable = {};
  file.is_runtime = layout::holds(file.extent, address_of(&loaded.files));
  if (info->dlpi_tls_data != nullptr)
    loaded.bytes_below_pointer =
        std::max(loaded.bytes_below_pointer, loaded.main_pointer - address_of(info->dlpi_tls_data));
  if (info->dlpi_tls_data != nullptr && file.instrumented)
    loaded.main_variables =
        cover(loaded.main_variables, {address_of(info->dlpi_tls_data), thread_local_size});
  loaded.files.push(file);
  return 0;
}

const SiteBlock* block_of(abi::Site site) {
  if (loaded.last_block != nullptr && loaded.last_block->holds(site)) return loaded.last_block;
  const auto* after = std::ranges::upper_bound(loaded.blocks_by_address, site, {},
                                               [](const SiteBlock& block) { return block.module->switches; });
  if (after == loaded.blocks_by_address.begin() || !after[-1].holds(site)) return nullptr;
  loaded.last_block = after - 1;
  return loaded.last_block;
}

std::uint8_t traits_of(abi::Site site) {
  const SiteBlock* block = block_of(site);
  return block != nullptr ? block->traits_of(site) : 0;
}

}  // namespace

void discover_modules() {
  loaded.main_pointer = address_of(__builtin_thread_pointer());
  // glibc publishes the size of its thread descriptor for debuggers.
  const auto* descriptor_size =
      static_cast<const std::uint32_t*>(dlsym(RTLD_DEFAULT, "_thread_db_sizeof_pthread"));
  if (descriptor_size == nullptr) die("glibc 2.34 or later is needed");
  loaded.bytes_above_pointer = *descriptor_size;
  dl_iterate_phdr(add_file, nullptr);
  std::ranges::sort(loaded.blocks_by_address, {},
                    [](const SiteBlock& block) { return block.module->switches; });
}

std::span<const LoadedFile> loaded_files() { return loaded.files.view(); }
std::span<const abi::Module* const> modules() { return loaded.all_modules.view(); }

const LoadedFile* file_holding(Word address) {
  for (const LoadedFile& file : loaded.files)
    if (layout::holds(file.extent, address)) return &file;
  return nullptr;
}

Range thread_local_block(Word thread_pointer) {
  return {thread_pointer - loaded.bytes_below_pointer,
          loaded.bytes_below_pointer + loaded.bytes_above_pointer};
}

Range thread_local_variables(Word thread_pointer) {
  return {thread_pointer - (loaded.main_pointer - loaded.main_variables.address), loaded.main_variables.size};
}

Word main_thread_pointer() { return loaded.main_pointer; }

Word stable_name(Word address) {
  if (layout::in_regions(address)) return address;
  if (const LoadedFile* file = file_holding(address))
    return layout::file_names + (Word(file - loaded.files.begin() + 1) << file_name_bits) +
           (address - file->extent.address);
  const Range main_block = thread_local_block(loaded.main_pointer);
  return layout::holds(main_block, address) ? layout::file_names + (address - main_block.address) : address;
}

Word address_named(Word name) {
  const Word number = (name - layout::file_names) >> file_name_bits;
  if (number > loaded.files.size()) return name;
  const Word start =
      number == 0 ? thread_local_block(loaded.main_pointer).address : loaded.files[number - 1].extent.address;
  return start + static_cast<std::uint32_t>(name);
}

SiteId site_id(abi::Site site) {
  const SiteBlock* block = block_of(site);
  return block == nullptr ? SiteId::none : block->id_of(site);
}

abi::Site site_switch(SiteId site) {
  if (site == SiteId::none || index(site) >= loaded.site_count) return nullptr;
  const SiteBlock& block =
      std::ranges::upper_bound(loaded.blocks_by_id, index(site), {}, &SiteBlock::first)[-1];
  return block.module->switches + (index(site) - block.first);
}

bool has_trait(abi::Site site, abi::SiteTrait trait) { return (traits_of(site) & trait) != 0; }

bool in_user_code(abi::Site site) { return has_trait(site, abi::in_user_code); }

bool result_is_used(abi::Site call) { return !has_trait(call, abi::result_unused); }

bool is_optimistic(abi::Site site) {
  constexpr std::uint8_t deciding = abi::in_user_code | abi::optimistic;
  std::uint8_t traits = traits_of(site) & deciding;
  for (const abi::Frame* frame = __heddle_calls.frame; traits == 0 && frame != nullptr; frame = frame->caller)
    traits = traits_of(frame->site) & deciding;
  return (traits & abi::optimistic) != 0;
}

SiteId user_site(abi::Site site) {
  const SiteBlock* block = block_of(site);
  if (block != nullptr && (block->traits_of(site) & abi::in_user_code) != 0) return block->id_of(site);
  for (const abi::Frame* frame = __heddle_calls.frame; frame != nullptr; frame = frame->caller)
    if (in_user_code(frame->site)) return site_id(frame->site);
  return site_id(site);
}

}  // namespace heddle::rt::inline base
