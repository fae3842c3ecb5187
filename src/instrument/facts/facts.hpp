// The `Fact`s of the program map, which guided search analyses. They change no code.
#pragma once

#include "instrument/site_table.hpp"

namespace heddle::instrument {

// data_flow.cpp
/// Reads, writes, branches and locks of a function of the user's. The function must have its blocks marked,
/// and still have its locals in memory and its calls into libraries.
void describe_data_flow(Function& function, SiteTable& sites);

// call_flow.cpp
/// The ways other than a direct call in which an instruction, of the user's or a library's, leads to a
/// function.
void describe_call_flow(Instruction& instruction, SiteId block, SiteTable& sites);
/// The functions that vtables and other initialised globals hold.
void describe_function_tables(Module& module, SiteTable& sites);
/// The function that a call of `pthread_create` or `thrd_create` starts; null for any other call.
const Value* start_routine_of(const CallBase& call);
/// The key under which the functions that an indirect call may reach are offered.
std::string dispatch_key(const CallBase& call);

}  // namespace heddle::instrument
