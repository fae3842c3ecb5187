#include "java_source.hpp"

#include <fmt/format.h>

namespace oracle {
namespace {

// A POSIX condition wakes any waiter and needs no lock to be signalled, so it is a monitor of its own.
constexpr std::string_view prelude = R"(import heddle.Heddle;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.ReentrantLock;

public class Batch {
static final int[] plain = new int[4];
static final AtomicIntegerArray atomic = new AtomicIntegerArray(4);
static final ReentrantLock[] mutex = {new ReentrantLock(), new ReentrantLock()};
static final Object[] condition = {new Object(), new Object()};
static int in0, in1;

interface Body { int run() throws InterruptedException; }

static class Worker extends Thread {
  final Body body;
  int log;
  Worker(Body body) { this.body = body; start(); }
  public void run() { try { log = body.run(); } catch (InterruptedException e) { throw new Error(e); } }
  int joinInto(int own) throws InterruptedException { join(); return own * 1000003 + log; }
}

static int say(String what, int thread, int log) {
  System.out.println(what + " " + thread + " " + (log & 0xffffffffL));
  return log;
}

static int note(int log, int value) { return log * 7 + (value == 0 ? 3 : value == 1 ? 4 : value == 2 ? 5 : 6); }

static void await(int which) throws InterruptedException {
  synchronized (condition[which]) { mutex[which].unlock(); condition[which].wait(); }
  mutex[which].lock();
}
)";

std::string text_of(Value value) {
  constexpr const char* names[] = {"", "r0", "r1", "in0", "in1"};
  if (value.source == Value::Source::zero) return std::to_string(value.offset);
  return fmt::format("(({} + {}) & 3)", names[static_cast<unsigned>(value.source)], value.offset);
}

std::string index_of(const Place& place) {
  if (place.form == Place::Form::fixed) return std::to_string(place.cell);
  return fmt::format("{} ^ ({} & 1)", place.cell, text_of(place.index));
}

std::string load(const Place& place) {
  return place.region == Place::Region::plain ? fmt::format("(plain[{}] & 3)", index_of(place))
                                              : fmt::format("(atomic.get({}) & 3)", index_of(place));
}

std::string test(const std::string& left, const Statement& statement) {
  constexpr const char* relations[] = {"==", "!=", "<"};
  return fmt::format("{} {} {}", left, relations[static_cast<unsigned>(statement.relation)],
                     text_of(statement.right));
}

class Writer {
 public:
  Writer(std::size_t program, std::size_t thread) : program_(program), thread_(thread) {}

  std::string block(const Block& statements) {
    std::string text;
    for (const Statement& statement : statements) {
      text += line(statement);
      text += '\n';
    }
    return text;
  }

 private:
  /// `Kind` lists the local statements, then those on memory, then those that synchronise.
  std::string line(const Statement& statement) {
    if (statement.kind <= Kind::exit) return local(statement);
    if (statement.kind <= Kind::release) return memory(statement);
    return synchronise(statement);
  }

  std::string two_sides(const std::string& success, const Statement& statement,
                        const std::string& finish = "") {
    return fmt::format("if ({}) {{ log = log * 7 + 1;\n{}{} }} else {{ log = log * 7 + 2;\n{}}}", success,
                       block(statement.body), finish, block(statement.otherwise));
  }

  std::string local(const Statement& statement) {
    const std::string holds = test(text_of(statement.left), statement);
    switch (statement.kind) {
      case Kind::input: return fmt::format("r{} = Heddle.range(0, 3);", statement.target);
      case Kind::observe: return fmt::format("log = note(log, {});", text_of(statement.left));
      case Kind::branch: return two_sides(holds, statement);
      case Kind::assume: return fmt::format("Heddle.assume({});", holds);
      case Kind::check:
        return fmt::format("if (!({})) {{ say(\"fail\", {}, log); assert false; }}", holds, thread_);
      default: return fmt::format("say(\"exit\", {}, log); System.exit(0);", thread_);
    }
  }

  std::string memory(const Statement& statement) {
    const std::string cell = index_of(statement.place);
    const std::string value = text_of(statement.left);
    const unsigned target = statement.target;
    switch (statement.kind) {
      case Kind::load: return fmt::format("r{} = {};", target, load(statement.place));
      case Kind::store:
        if (statement.place.region == Place::Region::plain)
          return fmt::format("plain[{}] = {};", cell, value);
        return fmt::format("atomic.set({}, {});", cell, value);
      case Kind::add: return fmt::format("r{} = atomic.getAndAdd({}, {}) & 3;", target, cell, value);
      case Kind::exchange: return fmt::format("r{} = atomic.getAndSet({}, {}) & 3;", target, cell, value);
      case Kind::spin: return fmt::format("while (!({})) {{}}", test(load(statement.place), statement));
      case Kind::compare_exchange:
        return fmt::format("hoped = {}; old = atomic.compareAndExchange({}, hoped, {}); r{} = old & 3;\n",
                           text_of(statement.right), cell, value, target) +
               two_sides("old == hoped", statement);
      case Kind::increment:
        if (statement.alternative)
          return fmt::format("r{} = atomic.getAndUpdate({}, n -> (n + 1) & 3) & 3;", target, cell);
        return fmt::format(
            "old = atomic.get({0}); "
            "while ((hoped = old) != (old = atomic.compareAndExchange({0}, old, (old + 1) & 3))) {{}} "
            "r{1} = old & 3;",
            cell, target);
      default: return spin_lock(statement, cell);
    }
  }

  std::string spin_lock(const Statement& statement, const std::string& cell) {
    const std::string at = fmt::format("at{}", locks_);
    locks_++;
    const std::string fails = statement.alternative ? fmt::format("!atomic.compareAndSet({}, 0, 1)", at)
                                                    : fmt::format("atomic.getAndSet({}, 1) != 0", at);
    return fmt::format("int {0} = {1}; while ({2}) {{}}\n{3}atomic.set({0}, 0);", at, cell, fails,
                       block(statement.body));
  }

  std::string synchronise(const Statement& statement) {
    const unsigned object = statement.object;
    const std::string unlock = fmt::format("mutex[{}].unlock();", object);
    switch (statement.kind) {
      case Kind::lock:
        if (statement.patience == Patience::blocking)
          return fmt::format("mutex[{}].lock();\n{}{}", object, block(statement.body), unlock);
        return two_sides(fmt::format("mutex[{}].tryLock({})", object,
                                     statement.patience == Patience::timed ? "100, TimeUnit.SECONDS" : ""),
                         statement, unlock);
      case Kind::wait: return fmt::format("await({});\n{}", object, block(statement.body));
      case Kind::wait_until:
        return fmt::format("while (!({})) await({});", test(load(statement.place), statement), object);
      case Kind::signal:
        return fmt::format("synchronized (condition[{0}]) {{ condition[{0}].notify{1}(); }}", object,
                           statement.alternative ? "All" : "");
      case Kind::spawn:
        return fmt::format("Worker t{0} = new Worker(Batch::program{1}thread{0});", object, program_);
      default: return fmt::format("log = t{}.joinInto(log);", object);
    }
  }

  std::size_t program_;
  std::size_t thread_;
  unsigned locks_ = 0;
};

}  // namespace

bool can_be_java(const Program& program) {
  return !any_statement(program, [](const Statement& statement) {
    return statement.kind == Kind::wait && statement.patience != Patience::blocking;
  });
}

std::string to_java(std::span<const Program> programs) {
  std::string out(prelude);
  std::string cases;
  for (std::size_t number = 0; number < programs.size(); number++) {
    const Program& program = programs[number];
    for (std::size_t thread = 0; thread < program.threads.size(); thread++)
      out += fmt::format(
          "static int program{0}thread{1}() throws InterruptedException {{\n"
          "int r0 = 0, r1 = 0, log = 0, old, hoped;\n{2}return say(\"end\", {1}, log);\n}}\n",
          number, thread, Writer(number, thread).block(program.threads[thread]));
    cases += fmt::format("case {}:\n", number);
    for (unsigned input = 0; input < program.inputs; input++)
      cases += fmt::format("in{} = Heddle.range(0, 3);\n", input);
    cases += fmt::format("program{}thread0(); break;\n", number);
  }
  // The oracle's programs exit when `main` returns.
  return out + fmt::format(
                   "public static void main(String[] arguments) throws InterruptedException {{\n"
                   "switch (Integer.parseInt(arguments[0])) {{\n{}}}\nSystem.exit(0);\n}}\n}}\n",
                   cases);
}

}  // namespace oracle
