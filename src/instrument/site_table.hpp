#pragma once

#include "instrument/ir.hpp"
#include "instrument/type_table.hpp"
#include "runtime/abi.hpp"
#include "trace/program_map.hpp"

namespace heddle::instrument {

/// Builds the program map of one module, and decides which code is the user's.
class SiteTable {
 public:
  explicit SiteTable(Module& module);

  /// A site at an instruction, or at its function if it has no line of its own.
  SiteId add(SiteKind kind, const Instruction& place, SiteId block);
  /// The site that declares a variable.
  SiteId add_object(const DIVariable& variable, SiteId block);
  /// The site of an object that the source does not name.
  SiteId add_unnamed_object();
  void add_function(const Function& function, SiteId entry);

  /// The reference lasts until the next site is added.
  Site& operator[](SiteId id) { return map_.sites[index(id)]; }
  [[nodiscard]] const ProgramMap& map() const { return map_; }
  ProgramMap& map() { return map_; }
  TypeTable& types() { return types_; }

  /// An index into `ProgramMap::lines`.
  std::uint32_t line_at(const DILocation& location);

  bool is_user_code(const DIScope* scope);
  bool is_user_code(const Function& function) { return is_user_code(function.getSubprogram()); }
  /// Goes by where the instruction was written, wherever it has been inlined since.
  bool is_user_code(const Instruction& instruction);

  /// Gives `abi::SiteTrait::optimistic` to the sites at `location`, and to those inlined there.
  void mark_optimistic(const DILocation& location) { optimistic_lines_.insert(line_at(location)); }
  [[nodiscard]] bool is_optimistic(const Site& site) const;
  /// Gives `abi::SiteTrait::unsanitized` to the sites at `location`, and not to those inlined there.
  void mark_unsanitized(const DILocation& location) { unsanitized_lines_.insert(line_at(location)); }
  [[nodiscard]] bool is_unsanitized(const Site& site) const {
    return !site.lines.empty() && unsanitized_lines_.contains(site.lines.front());
  }
  /// For the traits that do not follow from a site's lines.
  void add_trait(SiteId id, abi::SiteTrait trait) { added_traits_[index(id)] |= trait; }
  [[nodiscard]] std::uint8_t added_traits(SiteId id) const { return added_traits_.lookup(index(id)); }

  /// What the hooks take for a site: the address of its switch.
  Constant* address_of(SiteId id);
  /// Makes `abi::Module::switches`. No site may be added afterwards.
  GlobalVariable* make_switches();

 private:
  struct File {
    std::string path;
    bool is_user_code = false;
  };

  const File& file_of(const DIFile* file);
  std::uint32_t intern_line(const DIFile* file, const DISubprogram* function, unsigned line, unsigned column);
  SiteId append(Site site);

  Module& module_;
  ProgramMap map_;
  TypeTable types_;
  /// Stands for the switches until their number is known. Null after `make_switches`.
  GlobalVariable* placeholder_;
  std::vector<std::string> system_folders_;
  std::string main_file_;
  bool is_model_;
  DenseSet<std::uint32_t> optimistic_lines_;
  DenseSet<std::uint32_t> unsanitized_lines_;
  DenseMap<std::uint32_t, std::uint8_t> added_traits_;
  DenseMap<const DIFile*, File> files_;
  DenseMap<const DISubprogram*, std::string> function_names_;
  DenseMap<std::tuple<const DIFile*, const DISubprogram*, unsigned, unsigned>, std::uint32_t> lines_;
};

/// The name of `scope` with its namespaces and classes, as in `bank::Account::pay`.
std::string qualified_name(const DIScope& scope);

/// Whether the module is one of heddle's models of library functions.
bool is_model(const Module& module);

}  // namespace heddle::instrument
