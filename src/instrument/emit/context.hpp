#pragma once

#include "instrument/emit/emitter.hpp"
#include "instrument/emit/shadows.hpp"
#include "instrument/site_table.hpp"

namespace heddle::instrument {

/// What the parts that instrument one function share.
struct Context {
  Context(Function& instrumented, SiteTable& table)
      : function(instrumented), sites(table), out(&*after_locals(instrumented)), shadows(instrumented, out) {}

  /// A new site in the current block, as the hooks take it.
  Value* new_site(SiteKind kind, const Instruction& place) {
    return sites.address_of(sites.add(kind, place, block));
  }

  /// The value of a scalar, with each other value that it can have left to another path.
  Value* pin(Value* site, Value* scalar);
  /// The value alone, for something that heddle cannot follow. `what` is a noun phrase.
  Value* concretize(Value* site, Term term, StringRef what);
  /// Makes every operand of `instruction` concrete.
  void concretize_operands(Instruction& instruction, StringRef what);

  Function& function;
  SiteTable& sites;
  Emitter out;
  Shadows shadows;
  /// The block of the program map that holds the instruction at hand.
  SiteId block = SiteId::none;
};

}  // namespace heddle::instrument
