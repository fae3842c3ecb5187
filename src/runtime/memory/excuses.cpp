#include "runtime/memory/excuses.hpp"

#include <algorithm>
#include <optional>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"

namespace heddle::rt::inline memory {
namespace {

constexpr const char* by_attribute = "no_sanitize(\"thread\")";
constexpr const char* by_ignoring = "an annotation of ignored accesses";
constexpr const char* by_benign_memory = "an annotation of a benign race";
constexpr const char* by_order = "an annotation of happens-before";

// These outlast runs.
constinit std::optional<bool> has_excused_sites;
/// What the constructors of libraries have declared benign.
constinit Buffer<Range, 1 << 16> benign_from_start;

Excuses& excuses() { return part<Excuses>(); }

bool find_excused_sites() {
  const auto is_unsanitized = [](std::uint8_t traits) { return (traits & abi::unsanitized) != 0; };
  const auto has_unsanitized_site = [&](const abi::Module* module) {
    return std::any_of(module->traits, module->traits + module->site_count, is_unsanitized);
  };
  return channel->suppressions.sites.size != 0 || std::ranges::any_of(modules(), has_unsanitized_site);
}

wire::SuppressedSite suppressions_of(SiteId site) {
  const std::span<const wire::SuppressedSite> sites = channel->suppressions.sites.view();
  return index(site) < sites.size() ? sites[index(site)] : wire::SuppressedSite{};
}

const char* suppression_at(std::uint32_t offset) {
  return offset != 0 ? &channel->suppressions.text[offset] : nullptr;
}

const char* suppression_for_access(abi::Site site) {
  if (channel->suppressions.sites.size == 0) return nullptr;
  const wire::SuppressedSite own = suppressions_of(site_id(site));
  std::uint32_t found = own.anywhere != 0 ? own.anywhere : own.innermost;
  for (const abi::Frame* frame = __heddle_calls.frame; frame != nullptr && found == 0; frame = frame->caller)
    found = suppressions_of(site_id(frame->site)).anywhere;
  return suppression_at(found);
}

SiteId site_of(const Object* object) { return object != nullptr ? object->site : SiteId::none; }

bool is_benign(Range bytes, const Object* object) {
  for (const Excuses::BenignMemory* each = excuses().benign_memory; each != nullptr; each = each->next)
    if (each->range.overlaps(bytes) && each->object == site_of(object)) return true;
  return std::ranges::any_of(benign_from_start, [&](Range range) { return range.overlaps(bytes); });
}

}  // namespace

Excuses::Excuses() {
  if (!has_excused_sites) has_excused_sites = find_excused_sites();
  has_excused_accesses = *has_excused_sites;
}

const char* excuse_for_access(abi::Site site) {
  if (excuses().threads[current()].ignoring > 0) return by_ignoring;
  if (has_trait(site, abi::unsanitized)) return by_attribute;
  return suppression_for_access(site);
}

const char* excuse_for_memory(Range bytes, const Object* object) {
  if (is_benign(bytes, object)) return by_benign_memory;
  const bool is_global = object != nullptr && object->origin == Origin::global;
  return is_global ? suppression_at(suppressions_of(object->site).anywhere) : nullptr;
}

const char* excuse_for_order(unsigned rank, std::uint32_t tick) {
  return tick <= current_clock().annotated_tick(rank) ? by_order : nullptr;
}

void count_excused_race(const char* excuse, SiteId site, SiteId other_site) {
  // Half of the room is kept for other assumptions. A later run may count what does not fit.
  const auto& assumptions = recorded().assumptions;
  if (assumptions.size >= assumptions.capacity / 2) return;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are string literals.
  const char* kind = name_of(FindingKind::data_race).data();
  add_assumption(AssumptionKind::finding_suppressed, {excuse, kind, index(std::max(site, other_site))},
                 std::min(site, other_site));
}

void declare_benign(Range range) {
  if (!running()) {
    if (phase != Phase::native && !benign_from_start.full()) benign_from_start.push(range);
    return;
  }
  const Object* object = object_before(range.address);
  if (object != nullptr && !layout::holds(object->range(), range.address)) object = nullptr;
  for (const Excuses::BenignMemory* each = excuses().benign_memory; each != nullptr; each = each->next)
    if (each->range == range && each->object == site_of(object)) return;
  excuses().benign_memory =
      &run_arena().copy(Excuses::BenignMemory{range, site_of(object), excuses().benign_memory});
}

void change_ignoring(int change) {
  excuses().has_excused_accesses = true;
  excuses().threads[current()].ignoring += change;
}

Excuses::Annotated& annotated_at(Word address) {
  Excuses::Annotated*& known = excuses().annotated[address];
  if (known == nullptr) known = &run_arena().copy(Excuses::Annotated{});
  return *known;
}

void annotate_release(Clock& clock) {
  if (alone()) return;
  clock.join(current_clock());
  begin_epoch();
}

void annotate_acquire(const Clock& clock) { current_clock().join_as_annotated(clock); }

}  // namespace heddle::rt::inline memory
