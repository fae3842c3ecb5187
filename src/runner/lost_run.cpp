#include "runner/lost_run.hpp"

namespace heddle::runner {

Trace LostRun::trace(Reply reply, GapKind failure, const std::string& errors,
                     std::span<const ThreadName> threads) {
  // The text starts with the string that `TextId::empty` names.
  text_.assign(1, '\0');
  if (reply == Reply::timed_out) {
    gap_ = {.kind = GapKind::run_timed_out};
  } else {
    gap_ = {.kind = failure, .subject = static_cast<TextId>(text_.size())};
    text_ += errors + '\0';
  }

  Trace trace;
  trace.outcome = Outcome::cut;
  trace.nodes = {&placeholder_, 1};
  trace.gaps = {&gap_, 1};
  trace.threads = threads;
  trace.text = text_;
  return trace;
}

}  // namespace heddle::runner
