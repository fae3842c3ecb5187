#include "instrument/site_table.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace heddle::instrument {
namespace {

std::string absolute_path(StringRef folder, StringRef name) {
  SmallString<256> path(name);
  if (!folder.empty()) sys::fs::make_absolute(folder, path);
  const std::error_code error = sys::fs::make_absolute(path);
  if (error) return name.str();
  // Through a symbolic link, `..` does not lead to the folder that the path names before it.
  if (path.str().contains("/../")) {
    SmallString<256> real;
    const std::error_code unresolved = sys::fs::real_path(path, real);
    if (!unresolved) return real.str().str();
  }
  sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

/// The compiler wrapper passes on heddle's own include folder and those given with -isystem.
std::vector<std::string> find_system_folders() {
  std::vector<std::string> folders{"/usr/include/", "/usr/lib/", "/usr/local/include/"};
  SmallVector<StringRef> more;
  StringRef(std::getenv("HEDDLE_SYSTEM_HEADERS")).split(more, ':', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (const StringRef folder : more)
    folders.push_back(StringRef(absolute_path("", folder)).rtrim('/').str() + "/");
  return folders;
}

/// Projects often carry a test framework with them. A failure still belongs to the line of the test.
bool is_part_of_test_framework(StringRef path) {
  constexpr StringLiteral folders[] = {"/googletest/src/gtest", "/googletest/include/gtest/",
                                       "/googlemock/src/gmock", "/googlemock/include/gmock/",
                                       "/doctest/parts/",       "/src/catch2/",
                                       "/include/catch2/",      "/boost/test/"};
  constexpr StringLiteral files[] = {"doctest.h", "catch.hpp", "catch_amalgamated.hpp",
                                     "catch_amalgamated.cpp"};
  return any_of(folders, [&](StringRef folder) { return path.contains(folder); }) ||
         is_contained(files, sys::path::filename(path));
}

}  // namespace

std::string qualified_name(const DIScope& scope) {
  std::string name = scope.getName().str();
  for (const DIScope* outer = scope.getScope(); outer != nullptr; outer = outer->getScope()) {
    // The source does not write inline namespaces, such as `std::__cxx11`.
    const auto* space = dyn_cast<DINamespace>(outer);
    const bool is_written = space != nullptr ? !space->getExportSymbols() : isa<DIType, DISubprogram>(outer);
    if (is_written && !outer->getName().empty()) name.insert(0, outer->getName().str() + "::");
  }
  return name;
}

bool is_model(const Module& module) { return module.getNamedGlobal("heddle_model_file") != nullptr; }

SiteTable::SiteTable(Module& module)
    : module_(module),
      placeholder_(cast<GlobalVariable>(
          module.getOrInsertGlobal("heddle.placeholder", Type::getInt8Ty(module.getContext())))),
      system_folders_(find_system_folders()),
      main_file_(absolute_path("", module.getSourceFileName())),
      is_model_(is_model(module)) {}

const SiteTable::File& SiteTable::file_of(const DIFile* file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  File& known = entry->second;
  if (is_new && file != nullptr) {
    known.path = absolute_path(file->getDirectory(), file->getFilename());
    const auto holds_it = [&](const std::string& folder) { return known.path.starts_with(folder); };
    known.is_user_code = !is_model_ && !is_part_of_test_framework(known.path) &&
                         (known.path == main_file_ || none_of(system_folders_, holds_it));
  }
  return known;
}

bool SiteTable::is_user_code(const DIScope* scope) {
  return scope != nullptr && file_of(scope->getFile()).is_user_code;
}

bool SiteTable::is_user_code(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc();
  return location != nullptr && location->getLine() != 0 && is_user_code(location->getScope());
}

std::uint32_t SiteTable::intern_line(const DIFile* file, const DISubprogram* function, unsigned line,
                                     unsigned column) {
  const auto [entry, is_new] = lines_.try_emplace({file, function, line, column}, map_.lines.size());
  if (is_new) {
    std::string& name = function_names_[function];
    if (name.empty() && function != nullptr) name = qualified_name(*function);
    const File& source = file_of(file);
    map_.lines.push_back({source.path, line, column, name, source.is_user_code && line != 0});
  }
  return entry->second;
}

std::uint32_t SiteTable::line_at(const DILocation& location) {
  const DISubprogram* function = location.getScope()->getSubprogram();
  if (location.getLine() == 0) return intern_line(function->getFile(), function, function->getLine(), 0);
  return intern_line(location.getFile(), function, location.getLine(), location.getColumn());
}

SiteId SiteTable::append(Site site) {
  HEDDLE_CHECK(placeholder_ != nullptr);
  const auto id = static_cast<SiteId>(map_.sites.size());
  if (site.kind == SiteKind::block) site.block = id;
  map_.sites.push_back(std::move(site));
  return id;
}

SiteId SiteTable::add(SiteKind kind, const Instruction& place, SiteId block) {
  Site site{.kind = kind, .block = block};
  for (const DILocation* at = place.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
    site.lines.push_back(line_at(*at));
  }
  const DISubprogram* function = place.getFunction()->getSubprogram();
  if (site.lines.empty() && function != nullptr) {
    site.lines.push_back(intern_line(function->getFile(), function, function->getLine(), 0));
  }
  return append(std::move(site));
}

SiteId SiteTable::add_object(const DIVariable& variable, SiteId block) {
  const auto* scope = dyn_cast_or_null<DILocalScope>(variable.getScope());
  const DISubprogram* function = scope != nullptr ? scope->getSubprogram() : nullptr;
  return append({.kind = SiteKind::object,
                 .block = block,
                 .name = variable.getName().str(),
                 .lines = {intern_line(variable.getFile(), function, variable.getLine(), 0)}});
}

bool SiteTable::is_optimistic(const Site& site) const {
  return any_of(site.lines, [&](std::uint32_t line) { return optimistic_lines_.contains(line); });
}

SiteId SiteTable::add_unnamed_object() { return append({.kind = SiteKind::object}); }

void SiteTable::add_function(const Function& function, SiteId entry) {
  const DISubprogram* source = function.getSubprogram();
  const bool is_named = source != nullptr && !source->getName().empty();
  std::string name = is_named ? qualified_name(*source) : demangle(function.getName());
  map_.functions.push_back({std::move(name), function.getName().str(), entry});
}

Constant* SiteTable::address_of(SiteId id) {
  LLVMContext& context = module_.getContext();
  return ConstantExpr::getGetElementPtr(Type::getInt8Ty(context), placeholder_,
                                        ConstantInt::get(Type::getInt64Ty(context), index(id) - 1));
}

GlobalVariable* SiteTable::make_switches() {
  auto* type = ArrayType::get(placeholder_->getValueType(), map_.sites.size());
  auto* switches = new GlobalVariable(module_, type, false, GlobalValue::InternalLinkage,
                                      Constant::getNullValue(type), "heddle.switches");
  placeholder_->replaceAllUsesWith(switches);
  placeholder_->eraseFromParent();
  placeholder_ = nullptr;
  return switches;
}

}  // namespace heddle::instrument
