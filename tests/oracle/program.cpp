#include "program.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace oracle {
namespace {

struct Surroundings {
  std::array<bool, pair> mutex{};
  bool rwlock = false;
  bool section = false;
  bool nested = false;
};

bool fits_section(const Statement& statement) {
  if (statement.kind <= Kind::exit) return true;
  return statement.kind <= Kind::compare_exchange && statement.place.region == Place::Region::atomic &&
         !statement.alternative;
}

bool is_valid(const Block& block, Surroundings around);

bool is_valid(const Statement& statement, Surroundings around) {
  if (around.section && !fits_section(statement)) return false;
  if (statement.in_library ? !fits_library(statement) : statement.place.region == Place::Region::library)
    return false;
  Surroundings beside = around;
  beside.nested = true;
  Surroundings inside = beside;
  switch (statement.kind) {
    case Kind::lock:
      if (around.mutex.at(statement.object)) return false;
      inside.mutex.at(statement.object) = true;
      break;
    case Kind::read_lock:
    case Kind::write_lock:
      if (around.rwlock) return false;
      inside.rwlock = true;
      break;
    case Kind::wait:
    case Kind::wait_until:
      if (!around.mutex.at(statement.object)) return false;
      break;
    case Kind::initialise: return !around.mutex.at(statement.object);
    case Kind::section: inside.section = true; break;
    case Kind::spawn:
    case Kind::join: return !around.nested;
    default: break;
  }
  return is_valid(statement.body, inside) && is_valid(statement.otherwise, beside);
}

bool is_valid(const Block& block, Surroundings around) {
  return std::ranges::all_of(block, [&](const Statement& statement) { return is_valid(statement, around); });
}

/// A twin comes after its eldest, from the same parent, and neither has children.
bool is_valid_twin(const Program& program, const Block& parent, const Statement& spawn) {
  const auto spawns_eldest = [&](const Statement& earlier) {
    return earlier.kind == Kind::spawn && earlier.object == spawn.target && earlier.target == 0;
  };
  return std::any_of(parent.data(), &spawn, spawns_eldest) && program.threads[spawn.object].empty() &&
         std::ranges::none_of(program.threads[spawn.target], names_thread);
}

/// Reads or writes the numbers of a program, so that the two directions share one list of fields.
template <class Codec>
struct Fields {
  Codec number;

  template <class T>
  void list(std::vector<T>& items) {
    auto size = static_cast<std::uint8_t>(items.size());
    number(size);
    items.resize(size);
    for (T& item : items) visit(item);
  }
  void visit(Value& value) { each(value.source, value.offset); }
  void visit(Block& block) { list(block); }
  void visit(Statement& statement) {
    each(statement.kind, statement.patience, statement.comparison, statement.alternative, statement.object,
         statement.target, statement.place.region, statement.place.form, statement.place.cell);
    for (Value* value : {&statement.place.index, &statement.left, &statement.right}) visit(*value);
    list(statement.body);
    list(statement.otherwise);
  }
  void visit(Program& program) {
    each(program.inputs, program.semaphore, program.barrier, program.spurious);
    list(program.threads);
  }
  /// These follow the program, and only if one of them differs from its default.
  void visit_options(Program& program) {
    for (Block& thread : program.threads) {
      for_each_statement(thread, [&](Statement& statement) {
        Orders& orders = statement.orders;
        each(orders.load, orders.store, orders.update, orders.failure, statement.in_library);
      });
    }
  }

  void each(auto&... fields) { (number(fields), ...); }
};

}  // namespace

bool uses(const Program& program, std::initializer_list<Kind> kinds) {
  return any_statement(
      program, [&](const Statement& statement) { return std::ranges::count(kinds, statement.kind) > 0; });
}

std::uint8_t routine_of(const Program& program, std::uint8_t thread) {
  for (const Block& parent : program.threads) {
    for (const Statement& statement : parent) {
      if (statement.kind == Kind::spawn && statement.object == thread && statement.target != 0)
        return statement.target;
    }
  }
  return thread;
}

bool has_twins(const Program& program) {
  return any_statement(program, [](const Statement& statement) {
    return statement.kind == Kind::spawn && statement.target != 0;
  });
}

bool names_thread(const Statement& statement) {
  return statement.kind == Kind::spawn || statement.kind == Kind::join;
}

bool accesses_memory(const Statement& statement) {
  return (statement.kind >= Kind::load && statement.kind <= Kind::spin_lock) ||
         statement.kind == Kind::wait_until;
}

bool is_plain(const Statement& statement) {
  const Ordering order = statement.kind == Kind::store ? statement.orders.store : statement.orders.load;
  return statement.place.region == Place::Region::plain || order == Ordering::plain;
}

Ordering& order_of(Statement& statement) {
  if (statement.kind == Kind::load) return statement.orders.load;
  return statement.kind == Kind::store ? statement.orders.store : statement.orders.update;
}

bool has_two_sides(const Statement& statement) {
  return statement.kind == Kind::branch || statement.kind == Kind::compare_exchange ||
         statement.patience != Patience::blocking;
}

bool fits_library(const Statement& statement) {
  const Place& place = statement.place;
  return statement.kind >= Kind::load && statement.kind <= Kind::exchange && statement.orders == Orders{} &&
         place.form != Place::Form::wide &&
         (place.region == Place::Region::atomic || place.region == Place::Region::library);
}

bool calls_library(const Program& program) {
  return any_statement(program, [](const Statement& statement) { return statement.in_library; });
}

bool needs_happens_before(const Program& program) {
  return any_statement(program, [](const Statement& statement) {
    return statement.orders != Orders{} || statement.kind == Kind::initialise;
  });
}

bool is_valid(const Program& program) {
  std::array<bool, max_threads> spawned{true};
  for (const Block& thread : program.threads) {
    std::array<bool, max_threads> joinable{};
    for (const Statement& statement : thread) {
      if (statement.kind == Kind::spawn) {
        if (statement.object >= program.threads.size() || spawned.at(statement.object)) return false;
        if (statement.target != 0 && !is_valid_twin(program, thread, statement)) return false;
        spawned.at(statement.object) = true;
        joinable.at(statement.object) = true;
      } else if (statement.kind == Kind::join) {
        if (!joinable.at(statement.object)) return false;
        joinable.at(statement.object) = false;
      }
    }
    if (!is_valid(thread, {})) return false;
  }
  return !program.threads.empty();
}

std::string encode(const Program& program) {
  std::string text;
  const auto write = [&](const auto& field) { text += std::to_string(static_cast<unsigned>(field)) + ' '; };
  Program copy = program;
  Fields<decltype(write)>{write}.visit(copy);
  if (needs_happens_before(program) || calls_library(program))
    Fields<decltype(write)>{write}.visit_options(copy);
  text.pop_back();
  return text;
}

std::optional<Program> decode(std::string_view text) {
  std::istringstream in{std::string(text)};
  const auto read = [&]<class Field>(Field& field) {
    unsigned number = 0;
    in >> number;
    field = static_cast<Field>(number);
  };
  Program program;
  Fields<decltype(read)>{read}.visit(program);
  if (in.good() && !(in >> std::ws).eof()) Fields<decltype(read)>{read}.visit_options(program);
  if (in.fail() || !is_valid(program)) return std::nullopt;
  return program;
}

}  // namespace oracle
