#include "workers/cluster.hpp"

#include <algorithm>
#include <cstdlib>

#include "runner/command.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "workers/messages.hpp"
#include "workers/records.hpp"
#include "workers/worker.hpp"

namespace heddle::workers {
namespace {

std::vector<std::string> driver_command(const std::string& address) {
  const char* python = std::getenv("HEDDLE_PYTHON");
  return {python != nullptr ? python : "/usr/bin/python3",
          runner::own_folder().parent_path() / "lib/heddle/cluster.py", address,
          runner::own_folder() / "heddle"};
}

}  // namespace

Cluster::Cluster(std::string address) : address_(std::move(address)), driver_(driver_command(address_)) {
  receive();
}

/// Dask spends milliseconds on each task.
Pool::Traits Cluster::traits() const {
  return {.is_local = false,
          .shortest_slice = Seconds(0.05),
          .usual_slice = Seconds(1),
          .slice_per_slot = Seconds(0.02)};
}

void Cluster::configure(const SearchConfiguration& search) {
  const WorkerConfiguration configuration{.search = search,
                                          .program = read_file(search.launch.executable),
                                          .directory = std::filesystem::current_path(),
                                          .first_run = hash_of_first_run(search)};
  send_message(driver_.socket(), {Message::Kind::configuration, 0, encode(configuration)});
}

void Cluster::cancel_jobs() {
  jobs_.clear();
  send_message(driver_.socket(), {Message::Kind::cancel, 0, ""});
}

void Cluster::submit(std::size_t slot, const Job& job) {
  last_job_++;
  jobs_[last_job_] = slot;
  send_message(driver_.socket(), {Message::Kind::job, last_job_, encode(job)});
}

std::optional<Pool::Reply> Cluster::wait(Seconds timeout) {
  const int socket = driver_.socket();
  if (await_sockets({&socket, 1}, timeout).empty()) return std::nullopt;
  return receive();
}

std::optional<Pool::Reply> Cluster::receive() {
  const std::optional<Message> message = receive_message(driver_.socket());
  if (!message) throw UserError("the driver for the cluster at " + address_ + " has ended");
  message->rethrow();
  if (message->kind == Message::Kind::slots) {
    // A cluster that grows on demand needs a task before it starts a worker.
    slots_ = std::max(message->number, 1U);
    return std::nullopt;
  }
  const auto job = jobs_.extract(message->number);
  if (!job) return std::nullopt;
  if (message->kind == Message::Kind::loss) return Reply{.slot = job.mapped()};
  return Reply{job.mapped(), decode<JobResult>(message->bytes)};
}

}  // namespace heddle::workers
