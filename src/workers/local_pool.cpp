#include "workers/local_pool.hpp"

#include <utility>

#include "workers/codec.hpp"
#include "workers/frames.hpp"
#include "runner/command.hpp"

namespace heddle::workers {

LocalPool::LocalPool(const Assignment& assignment, std::size_t seats)
    : briefing_(encode(Briefing{.assignment = assignment})), workers_(seats), sockets_(seats, -1) {}

LocalPool::~LocalPool() {
  for (std::optional<Child>& worker : workers_)
    if (worker) worker->dismiss();
}

/// If the worker has died, `wait` finds that out.
void LocalPool::submit(std::size_t seat, const Job& job) {
  std::optional<Child>& worker = workers_.at(seat);
  if (!worker) {
    worker.emplace(std::vector<std::string>{own_folder() / "heddle", "work"});
    send_frame(worker->socket(), {Frame::Kind::briefing, 0, briefing_});
  }
  sockets_[seat] = worker->socket();
  send_frame(worker->socket(), {Frame::Kind::job, 0, encode(job)});
}

void LocalPool::pause(std::size_t seat, std::size_t parts) {
  send_frame(sockets_.at(seat), {Frame::Kind::pause, static_cast<std::uint32_t>(parts), ""});
}

std::optional<Pool::Result> LocalPool::wait(Seconds patience) {
  if (ready_.empty()) ready_ = await_sockets(sockets_, patience);
  if (ready_.empty()) return std::nullopt;
  const std::size_t seat = ready_.back();
  ready_.pop_back();
  const std::optional<Frame> answer = receive_frame(std::exchange(sockets_[seat], -1));
  if (!answer) {
    workers_[seat].reset();
    return Result{.seat = seat};
  }
  answer->rethrow();
  return Result{seat, decode<Yield>(answer->bytes)};
}

}  // namespace heddle::workers
