#include "compiler/command.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace heddle::compiler {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view argument, Words words) {
  return std::ranges::find(words, argument) != words.end();
}

bool starts_with_any(std::string_view argument, Words prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return argument.starts_with(prefix); });
}

bool takes_next_argument(std::string_view option) {
  return is_among(option, {"-o",       "-x",      "-D",         "-U",          "-I",
                           "-L",       "-l",      "-u",         "-z",          "-T",
                           "-MF",      "-MT",     "-MQ",        "-include",    "-imacros",
                           "-isystem", "-iquote", "-idirafter", "-isysroot",   "-target",
                           "-mllvm",   "-Xclang", "-Xlinker",   "-Xassembler", "-Xpreprocessor",
                           "--param"});
}

/// The runtime is a shared library that takes the sanitizers' place, and the pass must see all the code.
/// Position-dependent code takes a stub for the address of a library function, which hides whose it is.
bool conflicts_with_heddle(std::string_view option) {
  return is_among(option, {"-static", "--static", "-static-pie", "-static-libstdc++", "-static-libgcc"}) ||
         is_among(option, {"-fno-pie", "-fno-PIE", "-fno-pic", "-fno-PIC"}) ||
         is_among(option, {"-fwhole-program-vtables", "-fvirtual-function-elimination"}) ||
         starts_with_any(option, {"-fsanitize", "-flto", "-Wp,-D_FORTIFY_SOURCE"});
}

/// Under `-fopenmp=libgomp`, clang would drop the pragmas. heddle has one OpenMP runtime.
std::string with_own_openmp(const std::string& option) {
  return option == "-fopenmp" || option.starts_with("-fopenmp=") ? "-fopenmp=libomp" : option;
}

bool is_input(std::string_view argument) {
  return argument == "-" || !argument.starts_with('-') || starts_with_any(argument, {"-l", "-Wl,"});
}

bool stops_before_linking(std::string_view option, std::string_view value) {
  const bool precompiles_header = option == "-x" && value.ends_with("-header");
  return precompiles_header ||
         is_among(option, {"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "--precompile"});
}

/// What the user's arguments ask for.
struct Request {
  /// The arguments that go on to clang.
  std::vector<std::string> kept;
  std::string system_headers;
  bool has_input = false;
  bool stops_before_linking = false;
};

Request read_request(const std::vector<std::string>& arguments) {
  Request request;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i];
    if (conflicts_with_heddle(argument)) continue;
    request.kept.push_back(with_own_openmp(argument));
    std::string value;
    if (takes_next_argument(argument) && i + 1 < arguments.size()) {
      ++i;
      value = arguments[i];
      request.kept.push_back(value);
    }
    // The folder is either attached, as in `-isystemfolder`, or the next argument.
    constexpr std::string_view isystem = "-isystem";
    if (argument.starts_with(isystem))
      request.system_headers += ':' + argument.substr(isystem.size()) + value;
    request.has_input |= is_input(argument);
    request.stops_before_linking |= stops_before_linking(argument, value);
  }
  return request;
}

}  // namespace

CompilerCommand compiler_command(const Toolchain& toolchain, const std::vector<std::string>& arguments) {
  const Request request = read_request(arguments);
  const std::string headers = toolchain.prefix + "/include";
  const std::string libraries = toolchain.prefix + "/lib/heddle";
  CompilerCommand command{{toolchain.clang}, headers + request.system_headers};
  const auto add = [&](Words words) {
    command.arguments.insert(command.arguments.end(), words.begin(), words.end());
  };
  const bool links = request.has_input && !request.stops_before_linking;

  add({"--start-no-unused-arguments"});
  // Old C draws warnings, as it does from the compilers that it was written for.
  add({"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int", "-Wno-error=int-conversion",
       "-Wno-error=incompatible-function-pointer-types", "-Wno-error=return-mismatch"});
  // The runtime comes first, so that its `malloc` and `pthread_create` are the ones that every library finds.
  if (links)
    add({"-Wl,--push-state,--no-as-needed", "-Xlinker", libraries + "/libheddle-rt.so", "-Wl,--pop-state"});
  // Here `-lomp` finds heddle's OpenMP runtime.
  if (links) add({"-L" + libraries});
  add({"--end-no-unused-arguments"});

  command.arguments.insert(command.arguments.end(), request.kept.begin(), request.kept.end());

  add({"--start-no-unused-arguments", "-fpass-plugin=" + libraries + "/heddle-pass.so", "-D__HEDDLE__"});
  // As an -isystem folder, /usr/include would come before the C++ library's headers and break them.
  add({toolchain.prefix == "/usr" ? "-idirafter" : "-isystem", headers});
  // The pass reads lines, types and variables from the debug information, and statements from clang's names.
  add({"-g", "-fstandalone-debug", "-fno-discard-value-names", "-Xclang",
       "-fexperimental-assignment-tracking=disabled"});
  // The function to start at may be static or inline, and called by nothing.
  if (toolchain.keeps_unused_functions) add({"-femit-all-decls"});
  // The pass must see the same code, scopes and arithmetic at every -O.
  add({"-Xclang", "-disable-O0-optnone", "-Xclang", "-fsanitize-address-use-after-scope",
       "-ffp-contract=off"});
  // Only clang's check of a shift tells the pass that the shift is signed. The pass removes the check.
  add({"-Xclang", "-fsanitize=shift-base", "-Xclang", "-fsanitize-trap=shift-base"});
  // Only with this does clang tell the pass of `no_sanitize("thread")`. The pass sees that it adds nothing.
  add({"-Xclang", "-fexperimental-sanitize-metadata=uar"});
  // LLVM would move and merge OpenMP's calls by what it knows of libomp.
  add({"-mllvm", "-openmp-opt-disable"});
  // Library calls stay calls, for the models to take, and the C++ library checks its preconditions.
  add({"-U_FORTIFY_SOURCE", "-D__NO_CTYPE", "-D_GLIBCXX_ASSERTIONS"});
  if (links) {
    add({"-Xlinker", libraries + "/libheddle-models.a"});
    // The models need libm even where the program does not.
    add({"-Wl,--push-state,--as-needed,-Bdynamic,-lm,--pop-state"});
    add({"-Xlinker", "-rpath", "-Xlinker", libraries, "-Wl,-z,now"});
  }
  add({"--end-no-unused-arguments"});
  return command;
}

}  // namespace heddle::compiler
