// Puts gaps and assumptions into words.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "trace/gap.hpp"
#include "trace/program_map.hpp"

namespace heddle::report {

/// A whole clause, with what to do about it and without the place.
std::string sentence_for(const Gap& gap);
std::string sentence_for(const Assumption& assumption);

/// What the weak memory model takes for granted as well, given the assumptions of a check and of its runs.
std::vector<Assumption> implied_by(std::span<const Assumption> standing, std::span<const Assumption> of_runs);

/// In alphabetical order, each once and followed by the lines at which it arose.
std::vector<std::string> sentences_for(std::span<const Gap> gaps, const ProgramMap& program);
std::vector<std::string> sentences_for(std::span<const Assumption> assumptions, const ProgramMap& program);

}  // namespace heddle::report
