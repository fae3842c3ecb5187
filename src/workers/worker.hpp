#pragma once

#include <string>

#include "workers/job.hpp"

namespace heddle::workers {

/// All of `heddle work`. It reads a configuration and then jobs from the socket on its standard input, and
/// answers each job there, until the socket is closed.
void serve_jobs();

/// For `WorkerConfiguration::first_run`. Empty if the run was cut.
std::string hash_of_first_run(const SearchConfiguration& search);

}  // namespace heddle::workers
