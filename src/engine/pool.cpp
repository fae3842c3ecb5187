#include "engine/pool.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>

#include "engine/codec.hpp"
#include "engine/explorer.hpp"
#include "engine/files.hpp"
#include "engine/frames.hpp"
#include "runner/command.hpp"
#include "trace/check.hpp"

namespace heddle {
namespace {

namespace fs = std::filesystem;

/// In a process group of its own, so that Ctrl-C reaches only us.
pid_t spawn(std::vector<std::string> words, int input) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int error = posix_spawn(&process, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw UserError("cannot start " + words[0] + ": " + std::strerror(error));
  return process;
}

}  // namespace

Pool::Pool(Assignment assignment, unsigned jobs, std::string cluster) : cluster_(std::move(cluster)) {
  if (!cluster_.empty()) assignment.program = read_file(assignment.launch.executable);
  assignment_ = encode(assignment);
  while (workers_.size() < (cluster_.empty() ? jobs : 1)) workers_.push_back(start());
}

Pool::~Pool() {
  for (const Worker& worker : workers_) stop(worker);
}

Pool::Worker Pool::start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw UserError(std::string("cannot start a worker: ") + std::strerror(errno) + "; try a lower -j");
  const fs::path self = own_folder() / "heddle";
  const fs::path driver = own_folder().parent_path() / "lib/heddle/cluster.py";
  Worker worker{
      .process = cluster_.empty() ? spawn({self, "work"}, ends[1]) : spawn({driver, cluster_, self}, ends[1]),
      .socket = ends[0]};
  close(ends[1]);
  send_frame(worker.socket, {0, assignment_});
  return worker;
}

void Pool::stop(const Worker& worker) const {
  close(worker.socket);
  // The driver has to cancel its tasks.
  kill(worker.process, cluster_.empty() ? SIGKILL : SIGTERM);
  while (waitpid(worker.process, nullptr, 0) < 0 && errno == EINTR) {
  }
}

Pool::JobId Pool::submit(const Job& job) {
  Worker& worker =
      *std::ranges::min_element(workers_, {}, [](const Worker& each) { return each.jobs.size(); });
  worker.jobs.insert(++last_id_);
  // If the worker has died, `wait` finds that out.
  send_frame(worker.socket, {last_id_, encode(job)});
  return last_id_;
}

void Pool::hear_from(Worker& worker) {
  const std::optional<Frame> frame = receive_frame(worker.socket);
  if (!frame) {
    if (!cluster_.empty())
      throw UserError("the cluster at " + cluster_ + " cannot be used; --resume goes on from here");
    for (const JobId id : worker.jobs) results_.push_back({.id = id});
    Worker replacement = start();
    stop(worker);
    worker = std::move(replacement);
  } else if (frame->id == 0) {
    cluster_slots_ = std::stoul(frame->bytes);
  } else {
    HEDDLE_CHECK(worker.jobs.erase(frame->id) == 1);
    results_.push_back({.id = frame->id});
    if (!frame->bytes.empty()) results_.back().yield = decode<Yield>(frame->bytes);
  }
}

std::optional<Pool::Result> Pool::wait(Seconds patience) {
  if (results_.empty()) {
    std::vector<pollfd> sockets;
    sockets.reserve(workers_.size());
    for (const Worker& worker : workers_) sockets.push_back({worker.socket, POLLIN, 0});
    poll(sockets.data(), sockets.size(), static_cast<int>(patience.count() * 1000));
    for (std::size_t i = 0; i < workers_.size(); i++)
      if (sockets[i].revents != 0) hear_from(workers_[i]);
  }
  if (results_.empty()) return std::nullopt;
  Result result = std::move(results_.front());
  results_.pop_front();
  return result;
}

void serve_jobs() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::optional<Frame> frame = receive_frame(STDIN_FILENO);
  if (!frame) throw UserError("'heddle work' is for heddle's own use");
  auto assignment = decode<Assignment>(frame->bytes);
  std::optional<ScratchFolder> scratch;
  if (!assignment.program.empty()) {
    assignment.launch.executable = scratch.emplace().path() / "program";
    std::ofstream(assignment.launch.executable, std::ios::binary) << assignment.program;
    permissions(assignment.launch.executable, fs::perms::owner_all);
  }
  Subject subject(assignment.launch);
  Explorer explorer(subject, assignment);
  while ((frame = receive_frame(STDIN_FILENO))) {
    const auto job = decode<Job>(frame->bytes);
    explorer.take_up(job.unit);
    if (!send_frame(STDIN_FILENO, {frame->id, encode(explorer.explore(job))})) return;
  }
}

}  // namespace heddle
