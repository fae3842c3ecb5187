#include "workers/cluster.hpp"

#include <algorithm>
#include <cstdlib>

#include "workers/codec.hpp"
#include "support/files.hpp"
#include "workers/frames.hpp"
#include "workers/serve.hpp"
#include "runner/command.hpp"
#include "support/check.hpp"

namespace heddle::workers {
namespace {

std::vector<std::string> driver_command(const std::string& address) {
  const char* python = std::getenv("HEDDLE_PYTHON");
  return {python != nullptr ? python : "/usr/bin/python3",
          own_folder().parent_path() / "lib/heddle/cluster.py", address, own_folder() / "heddle"};
}

}  // namespace

Cluster::Cluster(std::string address) : address_(std::move(address)), driver_(driver_command(address_)) {
  receive();
}

/// Dask spends milliseconds on each task.
Pool::Manner Cluster::manner() const {
  return {.is_near = false,
          .shortest_slice = Seconds(0.05),
          .usual_slice = Seconds(1),
          .slice_per_seat = Seconds(0.02)};
}

Cluster& Cluster::brief(const Assignment& assignment) {
  const Briefing briefing{.assignment = assignment,
                          .program = read_file(assignment.launch.executable),
                          .directory = std::filesystem::current_path(),
                          .first_run = hash_of_first_run(assignment)};
  send_frame(driver_.socket(), {Frame::Kind::briefing, 0, encode(briefing)});
  return *this;
}

void Cluster::cancel_jobs() {
  jobs_.clear();
  send_frame(driver_.socket(), {Frame::Kind::cancel, 0, ""});
}

void Cluster::submit(std::size_t seat, const Job& job) {
  jobs_[++last_job_] = seat;
  send_frame(driver_.socket(), {Frame::Kind::job, last_job_, encode(job)});
}

std::optional<Pool::Result> Cluster::wait(Seconds patience) {
  const int socket = driver_.socket();
  return await_sockets({&socket, 1}, patience).empty() ? std::nullopt : receive();
}

std::optional<Pool::Result> Cluster::receive() {
  const std::optional<Frame> frame = receive_frame(driver_.socket());
  if (!frame) throw UserError("the driver for the cluster at " + address_ + " has ended");
  frame->rethrow();
  if (frame->kind == Frame::Kind::seats) {
    // A cluster that grows on demand needs a task before it starts a worker.
    seats_ = std::max(frame->number, 1U);
    return std::nullopt;
  }
  const auto job = jobs_.extract(frame->number);
  if (!job) return std::nullopt;
  if (frame->kind == Frame::Kind::loss) return Result{.seat = job.mapped()};
  return Result{job.mapped(), decode<Yield>(frame->bytes)};
}

}  // namespace heddle::workers
