// The stages that add the calls and the tables of runtime/abi.hpp to a prepared module.
#pragma once

#include "instrument/site_table.hpp"

namespace heddle::instrument {

// functions.cpp
void instrument_functions(Module& module, SiteTable& sites);

// descriptor.cpp
/// Whether `describe_module` has run, as it has in bitcode that heddle's compilers wrote.
bool is_instrumented(const Module& module);
/// The program's own variables. Call before anything is added to the module.
SmallVector<GlobalVariable*> list_globals(Module& module);
/// Pads the globals, and adds the `abi::Module` and the note that leads to it.
void describe_module(Module& module, SiteTable& sites, ArrayRef<GlobalVariable*> globals);

}  // namespace heddle::instrument
