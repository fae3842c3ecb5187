#pragma once

#include <memory>

#include "search/strategy.hpp"

namespace heddle::search {

/// The same strategy, but a call or an answer that breaks the contract of `Strategy` is an `InternalError`.
std::unique_ptr<Strategy> with_protocol_check(std::unique_ptr<Strategy> strategy);

}  // namespace heddle::search
