#include "workers/local_pool.hpp"

#include "runner/command.hpp"
#include "workers/messages.hpp"
#include "workers/records.hpp"

namespace heddle::workers {

LocalPool::LocalPool(const SearchConfiguration& search, std::size_t slots)
    : configuration_(encode(WorkerConfiguration{.search = search})),
      workers_(slots),
      sockets_(slots, no_socket) {}

LocalPool::~LocalPool() {
  for (std::optional<Child>& worker : workers_)
    if (worker) worker->dismiss();
}

void LocalPool::add_slot() {
  workers_.emplace_back();
  sockets_.push_back(no_socket);
}

std::vector<int> LocalPool::awaited_sockets() const {
  std::vector<int> sockets = sockets_;
  std::erase(sockets, no_socket);
  return sockets;
}

/// If the worker has died, `wait` finds that out.
void LocalPool::submit(std::size_t slot, const Job& job) {
  std::optional<Child>& worker = workers_.at(slot);
  if (!worker) {
    worker.emplace(std::vector<std::string>{runner::own_folder() / "heddle", "work"});
    send_message(worker->socket(), {Message::Kind::configuration, 0, configuration_});
  }
  sockets_[slot] = worker->socket();
  send_message(worker->socket(), {Message::Kind::job, 0, encode(job)});
}

void LocalPool::pause(std::size_t slot, std::size_t parts) {
  send_message(sockets_.at(slot), {Message::Kind::pause, static_cast<std::uint32_t>(parts), ""});
}

std::optional<Pool::Reply> LocalPool::wait(Seconds timeout) {
  if (ready_.empty()) ready_ = await_sockets(sockets_, timeout);
  if (ready_.empty()) return std::nullopt;
  const std::size_t slot = ready_.back();
  ready_.pop_back();
  const std::optional<Message> answer = receive_message(sockets_[slot]);
  sockets_[slot] = no_socket;
  if (!answer) {
    workers_[slot].reset();
    return Reply{.slot = slot};
  }
  answer->rethrow();
  return Reply{slot, decode<JobResult>(answer->bytes)};
}

}  // namespace heddle::workers
