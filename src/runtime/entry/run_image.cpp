#include "runtime/entry/run_image.hpp"

#include <algorithm>

#include "runtime/entry/run.hpp"
#include "runtime/schedule/context.hpp"

namespace heddle::rt::inline entry {
namespace {

template <class Part>
Range bytes_of_part() {
  return {address_of(&part<Part>()), sizeof(Part)};
}

/// Tags only save checks. But a check that is repeated could add to a log or to the record of races.
void add_tags(MemoryImage& image) {
  if (alone() && !log_is_open() && !in_section()) revoke_tags();
  for (const Range granted : part<Tags>().granted)
    image.add_whole({address_of(tags_of(granted.address)), granted.size});
}

/// Each block is reported once, and the run that is being copied does that.
void add_trace(MemoryImage& image) {
  image.add_variable(recorded().summary);
  recorded().for_each_list([&](const auto& list) {
    if (address_of(&list) == address_of(&recorded().covered) || list.size == 0) return;
    image.add_whole({address_of(&list), address_of(list.end()) - address_of(&list)});
  });
}

}  // namespace

bool RunImage::can_hold_run() {
  const bool has_kernel_objects = !part<Descriptors>().opened.empty() || !part<Mappings>().all.empty() ||
                                  part<Processes>().children != nullptr || is_child_process();
  const bool has_changed_process = part<RunControl>().needs_new_process || recorded().wrote_files ||
                                   part<Folders>().has_changed_working_folder ||
                                   part<ProcessSettings>().initial_creation_mask.has_value();
  return !has_kernel_objects && !has_changed_process && are_threads_on_own_stacks();
}

void RunImage::take(Run& run, bool with_policy, MemoryImage::Life life) {
  program_.expect(life);
  runtime_.expect(life);

  add_program_data(program_, startup_heap());
  keep_observed_blocks_reported();
  program_.add_whole(arguments_and_environment());

  add_tags(runtime_);
  add_contexts(runtime_);
  add_objects(runtime_);
  add_keys(runtime_);
  add_trace(runtime_);
  runtime_.add_by_page({address_of(run_arena().used().data()), run_arena().used().size()});
  add_parts(run, with_policy);
  forbids_checkpoints_ = part<Checkpoints>().are_forbidden;
}

/// The parts that are left out come from each run's own test.
void RunImage::add_parts(Run& run, bool with_policy) {
  constexpr std::size_t always_left_out = 4;
  Range all[] = {
      run.bytes_of_explanations(),  bytes_of_part<RunControl>(), bytes_of_part<Coverage>(),
      bytes_of_part<Checkpoints>(), bytes_of_part<Policies>(),   bytes_of_part<StaleReads>(),
      bytes_of_part<Guidance>(),    bytes_of_part<Targets>(),    bytes_of_part<SectionFootprints>()};
  const std::span left_out(all, with_policy ? always_left_out : std::size(all));
  std::ranges::sort(left_out, {}, &Range::address);
  Word start = address_of(&run);
  for (const Range skipped : left_out) {
    add_with_containers({start, skipped.address - start});
    start = skipped.end();
  }
  add_with_containers({start, address_of(&run + 1) - start});
}

/// A container's own bytes say where its memory is, and that may have changed by the time of a later run.
void RunImage::add_with_containers(Range bytes) {
  Word start = bytes.address;
  for (const RunContainer& container : run_containers) {
    const Word address = address_of(container.address);
    // The first run that is explained may have listed a container again.
    if (!layout::holds(bytes, address) || address < start) continue;
    runtime_.add_whole({start, address - start});
    start = address + container.size;
    const Content content = container.save(container.address, contents_);
    if (content.count != 0) containers_.push({&container, content});
  }
  runtime_.add_whole({start, bytes.end() - start});
}

void RunImage::restore_runtime() const {
  runtime_.restore();
  for (const auto& [container, content] : containers_) container->restore(container->address, content);
  index_lines();
  part<Variables>().given = {};
  if (forbids_checkpoints_) forbid_checkpoints();
  recorded().summary.resumed = false;
  recorded().summary.skipped_set_up = true;
}

void RunImage::discard() {
  runtime_.discard();
  program_.discard();
  containers_.clear();
  contents_.clear();
}

}  // namespace heddle::rt::inline entry
