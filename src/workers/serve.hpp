#pragma once

#include <string>

#include "workers/work.hpp"

namespace heddle::workers {

/// All of `heddle work`. It reads a briefing and then jobs from the socket on its standard input, and answers
/// each job there, until the socket is closed.
void serve_jobs();

/// For `Briefing::first_run`. Empty if the run was cut.
std::string hash_of_first_run(const Assignment& assignment);

}  // namespace heddle::workers
