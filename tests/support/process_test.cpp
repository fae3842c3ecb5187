#include "support/process.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/files.hpp"

namespace heddle {
namespace {

ProcessOptions shell(const std::string& script) {
  return {.command = {"sh", "-c", script},
          .input = Connection::nothing,
          .output = Connection::log,
          .errors = Connection::log};
}

std::string output_of(const ProcessOptions& options) {
  Process process(options);
  EXPECT_TRUE(process.wait()) << process.log();
  return process.log();
}

/// Returns once no process holds the other end.
std::string read_to_end(int socket) {
  std::string text;
  for (char byte = 0; read(socket, &byte, 1) == 1;) text += byte;
  return text;
}

TEST(Process, LogsBothStreamsAndTellsHowItEnded) {
  Process process(shell("cat; echo out; echo errors >&2; echo; exit 3"));
  EXPECT_FALSE(process.wait());
  EXPECT_TRUE(process.has_ended());
  EXPECT_EQ(process.log(), "out\nerrors");
  EXPECT_EQ(process.log(4), "out");
}

TEST(Process, NeverStallsOnItsLog) {
  EXPECT_EQ(output_of(shell("head -c 1000000 /dev/zero")).size(), 1'000'000);
}

TEST(Process, SaysWhyItCannotStart) {
  try {
    const Process process({.command = {"heddle-no-such-tool"}});
    FAIL();
  } catch (const StartError& error) {
    EXPECT_STREQ(error.what(), "cannot start heddle-no-such-tool: No such file or directory");
    EXPECT_EQ(error.error(), ENOENT);
  }
  EXPECT_THROW(Process({.command = {"true"}, .directory = "/dev/null"}), StartError);
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(Process, TakesADirectoryAnEnvironmentAndLimits) {
  const ScratchFolder folder;
  setenv("HEDDLE_TEST_A", "old", 1);
  setenv("HEDDLE_TEST_AB", "kept", 1);
  ProcessOptions options = shell("pwd -P; echo $HEDDLE_TEST_A $HEDDLE_TEST_AB; ulimit -n");
  options.directory = folder.path();
  options.environment = {"HEDDLE_TEST_A=new"};
  options.limits = {{RLIMIT_NOFILE, 50}};
  EXPECT_EQ(output_of(options), std::filesystem::canonical(folder.path()).string() + "\nnew kept\n50");
}

TEST(Process, GetsTheSharedDescriptorAndNoHigherOne) {
  const ScratchFolder folder;
  const Descriptor file(open((folder.path() / "shared").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRWXU));
  const Descriptor stray(fcntl(file.get(), F_DUPFD, 20));
  ProcessOptions options = shell("echo hello >&3; test ! -e /proc/self/fd/" + std::to_string(stray.get()));
  options.shared = file.get();
  output_of(options);
  EXPECT_EQ(read_file(folder.path() / "shared"), "hello\n");
}

TEST(Process, TalksThroughItsSocket) {
  Process process({.command = {"cat"}, .input = Connection::socket, .output = Connection::socket});
  ASSERT_EQ(write(process.socket(), "ping", 4), 4);
  EXPECT_FALSE(process.has_ended());
  shutdown(process.socket(), SHUT_WR);
  EXPECT_EQ(read_to_end(process.socket()), "ping");
  EXPECT_TRUE(process.wait());
}

TEST(Process, HasTheSameAddressesEachTime) {
  if (!Process::can_fix_addresses()) GTEST_SKIP() << "this system keeps addresses random";
  ProcessOptions options = shell("grep stack /proc/self/maps");
  options.fixed_addresses = true;
  EXPECT_EQ(output_of(options), output_of(options));
}

TEST(Process, DiesWithItsObject) {
  pid_t id = 0;
  {
    const Process process({.command = {"sleep", "600"}});
    id = process.id();
    EXPECT_EQ(getpgid(id), getpgrp());
  }
  EXPECT_EQ(getpgid(id), -1);
}

TEST(Process, DiesWithTheThreadThatStartedIt) {
  std::optional<Process> process;
  std::thread([&] {
    process.emplace(ProcessOptions{.command = {"sleep", "600"}, .dies_with_heddle = true});
  }).join();
  EXPECT_FALSE(process->wait());
}

TEST(Process, CanBeKilledWithItsGroup) {
  Process process({.command = {"sh", "-c", "sleep 600 & printf x; wait"},
                   .output = Connection::socket,
                   .own_group = true});
  char ready = 0;
  ASSERT_EQ(read(process.socket(), &ready, 1), 1);
  EXPECT_EQ(getpgid(process.id()), process.id());
  process.kill_group();
  EXPECT_EQ(read_to_end(process.socket()), "");
}

}  // namespace
}  // namespace heddle
