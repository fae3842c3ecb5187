#include "trace/dump.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <sstream>

namespace heddle::inline trace {
namespace {

// Each table is in the order of its enum.
constexpr std::array op_names = {
    "constant",   "variable", "add",  "sub",        "mul",      "udiv",        "sdiv",          "urem",
    "srem",       "and",      "or",   "xor",        "shl",      "lshr",        "ashr",          "eq",
    "ne",         "ult",      "ule",  "slt",        "sle",      "zext",        "sext",          "extract",
    "concat",     "ite",      "fadd", "fsub",       "fmul",     "fdiv",        "fsqrt",         "fround",
    "feq",        "flt",      "fle",  "funordered", "fconvert", "from_signed", "from_unsigned", "to_signed",
    "to_unsigned"};
constexpr std::array kind_names = {
    "start",         "create", "join",   "read",   "write",  "update", "lock",       "unlock", "lock_shared",
    "unlock_shared", "take",   "give",   "wait",   "notify", "resume", "arrive",     "choose", "section",
    "call",          "fence",  "follow", "expire", "branch", "assume", "concretise", "visit"};
constexpr std::array access_names = {"none", "read", "write", "everything"};
constexpr std::array order_names = {"plain", "relaxed", "acquire", "release", "acq_rel", "seq_cst"};
constexpr std::array outcome_names = {"exited", "failed",   "discarded", "redundant",
                                      "asleep", "diverged", "cut"};
constexpr std::array state_names = {"enabled", "blocked", "spinning", "stopped"};
/// By the number of the bit.
constexpr std::array flag_names = {"attempt",    "failed",     "preempts",       "check",
                                   "assumption", "in_section", "expects_symbol", "spurious",
                                   "on_cell",    "idle",       "decides",        "fault"};
static_assert(op_names.size() == op_count);
static_assert(kind_names.size() == index(EventKind::visit) + 1);
static_assert(access_names.size() == index(Access::everything) + 1);
static_assert(order_names.size() == index(MemoryOrder::seq_cst) + 1);
static_assert(outcome_names.size() == index(Outcome::cut) + 1);
static_assert(state_names.size() == index(PendingThread::State::stopped) + 1);

/// Operands below this depth are written as `%N` and defined at the end. Expressions share their operands,
/// so writing them out in full could take exponential space.
constexpr unsigned max_inline_depth = 3;

std::string thread_text(ThreadId thread) { return "T" + decimal(index(thread)); }

class Dumper {
 public:
  Dumper(const Trace& trace, const ProgramMap& program) : trace_(trace), program_(program) {}

  std::string dump() {
    out_ << "outcome: " << outcome_names[index(trace_.outcome)] << " status=" << trace_.exit_status
         << " moves_followed=" << trace_.moves_followed << '\n';
    section("inputs", trace_.inputs);
    section("events", trace_.events);
    section("pending threads", trace_.pending);
    section("failures", trace_.failures);
    section("gaps", trace_.gaps);
    section("assumptions", trace_.assumptions);
    section("racing memory", trace_.racing);
    section("section overruns", trace_.section_overruns);
    define_deferred_nodes();
    return out_.str();
  }

 private:
  template <class Item>
  void section(std::string_view title, std::span<const Item> items) {
    if (items.empty()) return;
    out_ << title << ":\n";
    for (std::size_t i = 0; i < items.size(); i++) {
      out_ << "  #" << i << ' ';
      write(items[i]);
      out_ << '\n';
    }
  }

  void write(const Input& input) {
    out_ << name_of(input.variable) << " width=" << decimal(input.variable.width)
         << " value=" << decimal(input.value);
    text("name", input.name);
    site("at", input.site);
  }

  void write(const Event& event) {
    out_ << thread_text(event.thread) << ' ' << kind_names[index(event.kind)];
    thread("other", event.other);
    if (event.access != Access::none) {
      out_ << " access=" << access_names[index(event.access)] << " footprint=";
      write(event.footprint);
    }
    if (!program_[event.object].name.empty()) out_ << " object=" << program_[event.object].name;
    if (event.order != MemoryOrder::plain) out_ << " order=" << order_names[index(event.order)];
    for (unsigned bit = 0; bit < flag_names.size(); bit++)
      if (event.has(static_cast<Event::Flag>(1U << bit))) out_ << ' ' << flag_names[bit];
    if (event.has(Event::attempt)) out_ << " intent=" << kind_names[index(event.intent)];
    if (event.alternatives > 1) out_ << " choice=" << event.choice << '/' << event.alternatives;
    const bool has_values =
        event.access != Access::none || !event.is_step() || event.kind == EventKind::expire;
    if (has_values) out_ << " before=" << event.before;
    if (has_values && event.is_step()) out_ << " after=" << event.after;
    if (event.expected != 0) out_ << " expected=" << event.expected;
    if (event.source != EventId::none) out_ << " source=#" << index(event.source);
    if (event.missed != 0) out_ << " missed=" << event.missed;
    expression("expression", event.expression);
    expression("stored", event.stored);
    expression("symbol", event.symbol);
    site("at", event.site);
  }

  void write(const PendingThread& pending) {
    out_ << state_names[index(pending.state)] << ' ';
    const bool has_next_step =
        pending.state == PendingThread::State::enabled || pending.state == PendingThread::State::blocked;
    if (has_next_step) {
      write(pending.next);
    } else {
      out_ << thread_text(pending.next.thread);
      site("at", pending.next.site);
    }
    thread("blocker", pending.blocker);
  }

  void write(const Failure& failure) {
    out_ << thread_text(failure.thread) << ' ' << name_of(failure.kind) << " position=" << failure.position;
    text("message", failure.message);
    site("at", failure.site);
    thread("other", failure.other_thread);
    site("other_at", failure.other_site);
    site("object_at", failure.object);
  }

  static std::string_view kind_name(GapKind kind) { return gap_names[index(kind)]; }
  static std::string_view kind_name(AssumptionKind kind) { return assumption_names[index(kind)]; }

  template <class Kind>
  void write(const Qualification<Kind, TextId>& record) {
    out_ << kind_name(record.kind);
    text("subject", record.subject);
    text("detail", record.detail);
    if (record.number != 0) out_ << " number=" << record.number;
    site("at", record.site);
  }

  void write(const Range& range) {
    out_ << "0x" << std::hex << range.address << std::dec << '+' << range.size;
  }

  void write(const SectionAccess& part) {
    out_ << access_names[index(part.access)] << ' ';
    write(part.range);
    site("at", part.section);
  }

  // Each of these writes one field, unless the field is empty.

  void thread(std::string_view label, ThreadId id) {
    if (id != ThreadId::none) out_ << ' ' << label << '=' << thread_text(id);
  }

  /// The text comes from the program, so control characters are escaped.
  void text(std::string_view label, TextId id) {
    if (trace_[id].empty()) return;
    out_ << ' ' << label << "=\"";
    for (const unsigned char byte : trace_[id]) {
      if (std::isprint(byte) != 0) {
        out_ << byte;
      } else {
        out_ << "\\x{" << std::hex << unsigned{byte} << std::dec << '}';
      }
    }
    out_ << '"';
  }

  void site(std::string_view label, SiteId id) {
    if (id == SiteId::none) return;
    out_ << ' ' << label << '=';
    if (const SourceLine* line = program_.line_of(id)) {
      out_ << std::filesystem::path(line->file).filename().string() << ':' << line->line;
    } else {
      out_ << "site" << index(id);
    }
  }

  void expression(std::string_view label, NodeId id) {
    if (id != NodeId::none) out_ << ' ' << label << '=' << node_text(id, 0);
  }

  std::string node_text(NodeId id, unsigned depth) {
    const Node& node = trace_[id];
    if (node.op == Op::constant) return decimal(node.value);
    if (node.op == Op::variable) return name_of(trace_.inputs[index(node.operands[0])].variable);
    if (depth == max_inline_depth) {
      deferred_.insert(id);
      return "%" + decimal(index(id));
    }
    std::string text = "(" + operator_text(node.op, node.width, node.low);
    for (const NodeId operand : std::span(node.operands, arity(node.op)))
      text += " " + node_text(operand, depth + 1);
    return text + ")";
  }

  /// Operands come before their users, so taking the highest node first defines each one once.
  void define_deferred_nodes() {
    if (!deferred_.empty()) out_ << "expressions:\n";
    while (!deferred_.empty()) {
      const NodeId id = *deferred_.rbegin();
      deferred_.erase(id);
      out_ << "  %" << index(id) << " = " << node_text(id, 0) << '\n';
    }
  }

  const Trace& trace_;
  const ProgramMap& program_;
  std::ostringstream out_;
  std::set<NodeId> deferred_;
};

}  // namespace

std::string dump(const Trace& trace, const ProgramMap& program) { return Dumper(trace, program).dump(); }

std::string decimal(Bits value) {
  std::string digits;
  do {
    digits.push_back(static_cast<char>('0' + value % 10));
    value /= 10;
  } while (value != 0);
  std::ranges::reverse(digits);
  return digits;
}

std::string name_of(const Variable& variable) {
  const char* stem = variable.kind == Variable::Kind::input ? "in" : "read";
  return stem + decimal(index(variable.thread)) + "." + decimal(variable.ordinal);
}

std::string operator_text(Op op, unsigned width, unsigned low) {
  std::string text = op_names[index(op)];
  if (arity(op) == 1) text += ":" + decimal(width);
  if (low != 0) text += "@" + decimal(low);
  return text;
}

}  // namespace heddle::inline trace
