#include <csignal>
#include <cstdio>

#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "commands/check.hpp"
#include "report/accepted.hpp"
#include "report/text.hpp"
#include "support/check.hpp"
#include "workers/worker.hpp"

namespace heddle::cli {
namespace {

using report::printable;

enum ExitStatus : std::uint8_t { no_finding = 0, finding = 1, wrong_use = 2, internal_error = 3 };

ExitStatus serve(const PrintRequest& request) {
  Console().print(request.text);
  return no_finding;
}

ExitStatus serve(const WorkRequest& /*request*/) {
  workers::serve_jobs();
  return no_finding;
}

void show_finding(Console& console, const report::Finding& found, const std::filesystem::path& out) {
  const std::string witness = printable(report::shell_word((out / found.witness).string()));
  console.print(finding_text(found, console.style()) + "\nReplay it: heddle replay " + witness + "\n\n");
}

ExitStatus conclude(Console& console, const report::Report& report, bool quiet) {
  const bool lacks_proof = lacks_required_proof(report);
  if (!quiet || lacks_proof) console.print(verdict_text(report, console.style()));
  return has_new_finding(report) || lacks_proof ? finding : no_finding;
}

ExitStatus serve(const CheckRequest& request) {
  Console console;
  const auto on_finding = [&](const report::Finding& found) {
    show_finding(console, found, request.options.output.folder);
  };
  const auto on_progress = [&](const workers::Progress& progress, const std::string& test) {
    if (!request.quiet) console.show_progress(progress, test);
  };
  return conclude(console, check(request.options, {on_finding, on_progress}), request.quiet);
}

ExitStatus serve(const commands::MergeOptions& options) {
  Console console;
  const report::Report report = merge(options);
  for (const report::Finding& found : report.findings) show_finding(console, found, options.output.folder);
  return conclude(console, report, false);
}

ExitStatus show_replay(const commands::Replayed& replayed) {
  Console console;
  for (const std::string& note : replayed.notes) console.print("note: " + note + "\n");
  console.print(printable(replayed.trace));
  if (!replayed.finding) {
    console.print(printable(replayed.output) + "The run ended with no finding.\n");
    return no_finding;
  }
  console.print(finding_text(*replayed.finding, console.style()));
  console.print(replayed.as_recorded ? "\nThe finding happened again.\n"
                                     : "\nThe run ended with a finding.\n");
  return finding;
}

ExitStatus serve(const commands::ReplayOptions& options) {
  ExitStatus status = no_finding;
  replay(options, [&](const commands::Replayed& replayed) { status = show_replay(replayed); });
  return status;
}

ExitStatus complain(ExitStatus status, const std::exception& error) {
  std::fprintf(stderr, "heddle: %s%s\n", status == internal_error ? "internal error: " : "",
               printable(error.what()).c_str());
  return status;
}

ExitStatus run(std::vector<std::string> words) {
  // The files must get written even if nobody reads our output any more.
  std::signal(SIGPIPE, [](int) {});
  try {
    return std::visit([](const auto& request) { return serve(request); },
                      parse_command_line(std::move(words)));
  } catch (const UserError& error) {
    return complain(wrong_use, error);
  } catch (const std::filesystem::filesystem_error& error) {
    return complain(wrong_use, error);
  } catch (const std::exception& error) {
    return complain(internal_error, error);
  }
}

}  // namespace
}  // namespace heddle::cli

int main(int argc, char** argv) { return heddle::cli::run({argv + 1, argv + argc}); }
