// A module's map is a sequence of unsigned LEB128 numbers:
//
//   module   = format, list of strings, list of lines, list of sites, list of functions, list of facts
//   list     = a count, then that many items
//   string   = a length, then that many bytes
//
// The `transfer` functions below give the fields of each record, in order. In them a text is an index
// into the module's strings, a line is an index into its lines, and a site is 0 for none or else one more
// than an index into its sites. A signed number is stored as its 64 bits.
#include "trace/program_map.hpp"

#include <concepts>
#include <span>
#include <unordered_map>

#include "support/check.hpp"

namespace heddle::inline trace {
namespace {

constexpr std::uint32_t format = 1;

template <class T, class Record>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Record>;

void transfer(auto& codec, MaybeConst<SourceLine> auto& line) {
  codec.text(line.file);
  codec.number(line.line);
  codec.number(line.column);
  codec.text(line.function);
  codec.number(line.in_user_code);
}

void transfer(auto& codec, MaybeConst<Site> auto& site) {
  codec.number(site.kind);
  codec.site(site.block);
  codec.list(site.successors, [&](auto& successor) { codec.site(successor); });
  codec.text(site.name);
  codec.text(site.result_name);
  codec.list(site.lines, [&](auto& line) { codec.line(line); });
  codec.list(site.statements, [&](auto& line) { codec.line(line); });
}

void transfer(auto& codec, MaybeConst<Function> auto& function) {
  codec.text(function.name);
  codec.text(function.symbol);
  codec.site(function.entry);
}

void transfer(auto& codec, MaybeConst<Fact> auto& fact) {
  codec.number(fact.kind);
  codec.site(fact.block);
  codec.line(fact.line);
  codec.text(fact.key);
  codec.list(fact.uses, [&](auto& key) { codec.text(key); });
  codec.number(fact.low);
  codec.number(fact.high);
  codec.number(fact.is_atomic);
}

class Encoder {
 public:
  void number(auto value) {
    auto rest = static_cast<std::uint64_t>(value);
    for (; rest >= 0x80; rest >>= 7) bytes_ += static_cast<char>(rest | 0x80);
    bytes_ += static_cast<char>(rest);
  }
  void site(SiteId id) { number(id); }
  void line(std::uint32_t line) { number(line); }
  void text(std::string_view text) {
    const auto [entry, is_new] = numbers_.try_emplace(text, strings_.size());
    if (is_new) strings_.push_back(text);
    number(entry->second);
  }
  void list(const auto& items, auto each) {
    number(items.size());
    for (const auto& item : items) each(item);
  }

  [[nodiscard]] std::string finish() const {
    Encoder head;
    head.number(format);
    head.list(strings_, [&](std::string_view text) {
      head.number(text.size());
      head.bytes_ += text;
    });
    return head.bytes_ + bytes_;
  }

 private:
  std::string bytes_;
  std::vector<std::string_view> strings_;
  std::unordered_map<std::string_view, std::size_t> numbers_;
};

/// Checks every count and index, since the bytes come from a process that may have scribbled on them.
class Decoder {
 public:
  Decoder(std::string_view bytes, const ProgramMap& map)
      : bytes_(bytes), map_(map), sites_before_(map.sites.size() - 1), lines_before_(map.lines.size()) {
    if (next() != format) throw UserError("the program was built by another release of heddle; rebuild it");
    list(strings_, [&](std::string_view& text) {
      const std::size_t size = count();
      text = bytes_.substr(0, size);
      bytes_.remove_prefix(size);
    });
  }

  template <class T>
  void number(T& value) {
    value = static_cast<T>(next());
  }
  void site(SiteId& id) {
    const std::uint64_t local = next();
    highest_site_ = std::max(highest_site_, local);
    id = local == 0 ? SiteId::none : static_cast<SiteId>(sites_before_ + local);
  }
  void line(std::uint32_t& line) { line = lines_before_ + below(map_.lines.size() - lines_before_); }
  void text(std::string& text) { text = strings_[below(strings_.size())]; }
  /// Appends to `items`.
  void list(auto& items, auto each) {
    const std::size_t first = items.size();
    items.resize(first + count());
    for (auto& item : std::span(items).subspan(first)) each(item);
  }

  void finish() const { require(bytes_.empty() && highest_site_ < map_.sites.size() - sites_before_); }

 private:
  static void require(bool condition) {
    if (!condition) throw UserError("the program's map is damaged; rebuild the program");
  }
  std::uint64_t next() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      require(!bytes_.empty() && shift < 64);
      const auto byte = static_cast<std::uint8_t>(bytes_.front());
      bytes_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
  }
  std::size_t below(std::size_t limit) {
    const std::uint64_t value = next();
    require(value < limit);
    return value;
  }
  /// Each item takes at least one byte.
  std::size_t count() {
    const std::uint64_t value = next();
    require(value <= bytes_.size());
    return value;
  }

  std::string_view bytes_;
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
  Decoder decoder(encoded, *this);
  module_starts.push_back(static_cast<SiteId>(sites.size()));
  const auto record = [&](auto& item) { transfer(decoder, item); };
  decoder.list(lines, record);
  decoder.list(sites, record);
  decoder.list(functions, record);
  decoder.list(facts, record);
  decoder.finish();
}

std::string ProgramMap::encode() const {
  Encoder encoder;
  const auto record = [&](const auto& item) { transfer(encoder, item); };
  encoder.list(lines, record);
  encoder.list(std::span(sites).subspan(1), record);
  encoder.list(functions, record);
  encoder.list(facts, record);
  return encoder.finish();
}

}  // namespace heddle::inline trace
