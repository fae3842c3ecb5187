// Whatever the bytes, a reader returns or throws `UserError`, and what it accepts can be written and read
// again.
#include "findings/witness.hpp"
#include "project/verification_task.hpp"
#include "report/text.hpp"
#include "support/check.hpp"

namespace heddle {
namespace {

using namespace findings;
using project::parse_task;
using report::printable;

template <class Read>
auto unless_refused(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const UserError&) {
    return std::nullopt;
  }
}

void read_as_everything(const std::string& bytes) {
  HEDDLE_CHECK(printable(printable(bytes)) == printable(bytes));
  unless_refused([&] { return parse_task(bytes, "nowhere", ""); });
  if (std::optional<Witness> witness = unless_refused([&] { return parse_witness(bytes); })) {
    witness->message = printable(witness->message);
    HEDDLE_CHECK(parse_witness(to_json(*witness)) == *witness);
  }
}

}  // namespace
}  // namespace heddle

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  heddle::read_as_everything({reinterpret_cast<const char*>(data), size});
  return 0;
}
