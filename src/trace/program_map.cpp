// A module's map is written with support/codec.hpp, and the Java runner writes the same format:
//
//   module = format, list of strings, list of lines, list of sites, list of functions, list of facts,
//            and then perhaps a string with the types of source_types.hpp
//
// The `map_fields` functions below give the fields of each record, in order. In them a text is an index
// into the module's strings, a line is an index into its lines, and a site is 0 for none or else one more
// than an index into its sites. A signed number is stored as its 64 bits.
#include "trace/program_map.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "support/check.hpp"
#include "support/codec.hpp"

namespace heddle::inline trace {
namespace {

constexpr std::uint32_t format = 1;

void map_fields(auto& codec, MaybeConst<SourceLine> auto& line) {
  codec.text(line.file);
  codec.number(line.line);
  codec.number(line.column);
  codec.text(line.function);
  codec.number(line.in_user_code);
}

void map_fields(auto& codec, MaybeConst<Site> auto& site) {
  codec.number(site.kind);
  codec.site(site.block);
  codec.list(site.successors, [&](auto& successor) { codec.site(successor); });
  codec.text(site.name);
  codec.text(site.result_name);
  codec.list(site.lines, [&](auto& line) { codec.line(line); });
  codec.list(site.statements, [&](auto& line) { codec.line(line); });
}

void map_fields(auto& codec, MaybeConst<Function> auto& function) {
  codec.text(function.name);
  codec.text(function.symbol);
  codec.site(function.entry);
}

void map_fields(auto& codec, MaybeConst<Fact> auto& fact) {
  codec.number(fact.kind);
  codec.site(fact.block);
  codec.line(fact.line);
  codec.text(fact.key);
  codec.list(fact.uses, [&](auto& key) { codec.text(key); });
  codec.number(fact.low);
  codec.number(fact.high);
  codec.number(fact.is_atomic);
}

class MapWriter {
 public:
  void number(auto value) { records_(static_cast<std::uint64_t>(value)); }
  void site(SiteId id) { records_(id); }
  void line(std::uint32_t line) { records_(line); }
  void text(std::string_view text) {
    const auto [entry, is_new] = numbers_.try_emplace(text, strings_.size());
    if (is_new) strings_.push_back(text);
    records_(entry->second);
  }
  void list(const auto& items, auto each) {
    records_(items.size());
    for (const auto& item : items) each(item);
  }

  [[nodiscard]] std::string finish(std::string_view types) {
    if (!types.empty()) records_(types);
    Encoder head;
    head(format, strings_);
    return head.take() + records_.take();
  }

 private:
  Encoder records_;
  std::vector<std::string_view> strings_;
  std::unordered_map<std::string_view, std::size_t> numbers_;
};

/// Checks every count and index, since the bytes come from a process that may have scribbled on them.
class MapReader {
 public:
  MapReader(std::string_view bytes, const ProgramMap& map)
      : in_(bytes, "the program's map is damaged; rebuild the program"),
        map_(map),
        sites_before_(map.sites.size() - 1),
        lines_before_(map.lines.size()) {
    const auto its_format = in_.read<std::uint64_t>();
    if (its_format != format)
      throw UserError("the program was built by another release of heddle; rebuild it");
    in_(strings_);
  }

  void number(auto& value) { in_(value); }
  void site(SiteId& id) {
    const auto local = in_.read<std::uint64_t>();
    highest_site_ = std::max(highest_site_, local);
    id = local == 0 ? SiteId::none : static_cast<SiteId>(sites_before_ + local);
  }
  void line(std::uint32_t& line) { line = lines_before_ + read_index(map_.lines.size() - lines_before_); }
  void text(std::string& text) { text = strings_[read_index(strings_.size())]; }
  /// Appends to `items`.
  void list(auto& items, auto each) {
    const std::size_t first = items.size();
    items.resize(first + in_.count());
    for (auto& item : std::span(items).subspan(first)) each(item);
  }

  std::string types() { return in_.at_end() ? "" : in_.read<std::string>(); }
  void finish() const { in_.require(in_.at_end() && highest_site_ < map_.sites.size() - sites_before_); }

 private:
  std::size_t read_index(std::size_t size) {
    const auto position = in_.read<std::size_t>();
    in_.require(position < size);
    return position;
  }

  Decoder in_;
  const ProgramMap& map_;
  std::size_t sites_before_;
  std::size_t lines_before_;
  std::uint64_t highest_site_ = 0;
  std::vector<std::string_view> strings_;
};

}  // namespace

const SourceLine* ProgramMap::line_of(SiteId id) const {
  const std::vector<std::uint32_t>& chain = (*this)[id].lines;
  for (const std::uint32_t line : chain) {
    if (lines[line].in_user_code) return &lines[line];
  }
  return chain.empty() ? nullptr : &lines[chain.front()];
}

void ProgramMap::add_module(std::string_view encoded) {
  MapReader reader(encoded, *this);
  module_starts.push_back(static_cast<SiteId>(sites.size()));
  const auto record = [&](auto& item) { map_fields(reader, item); };
  reader.list(lines, record);
  reader.list(sites, record);
  reader.list(functions, record);
  reader.list(facts, record);
  module_types.push_back(reader.types());
  reader.finish();
}

std::size_t ProgramMap::module_of(SiteId id) const {
  return std::ranges::upper_bound(module_starts, id) - module_starts.begin() - 1;
}

std::string ProgramMap::encode(std::string_view types) const {
  MapWriter writer;
  const auto record = [&](const auto& item) { map_fields(writer, item); };
  writer.list(lines, record);
  writer.list(std::span(sites).subspan(1), record);
  writer.list(functions, record);
  writer.list(facts, record);
  return writer.finish(types);
}

}  // namespace heddle::inline trace
