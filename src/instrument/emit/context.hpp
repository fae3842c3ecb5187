#pragma once

#include "instrument/emit/emitter.hpp"
#include "instrument/emit/field_addresses.hpp"
#include "instrument/emit/shadows.hpp"
#include "instrument/site_table.hpp"

namespace heddle::instrument {

/// What the parts that instrument one function share.
struct Context {
  Context(Function& instrumented, SiteTable& table)
      : function(instrumented),
        sites(table),
        out(&*after_locals(instrumented)),
        shadows(instrumented, out),
        fields(instrumented) {}

  /// Adds a site to the current block, and returns it as the hooks take it.
  Value* new_site(SiteKind kind, const Instruction& place) {
    return sites.address_of(sites.add(kind, place, block));
  }

  /// The concrete value of a scalar. The search tries each other value that it can have on another path.
  Value* concretize_exhaustively(Value* site, Value* scalar);
  /// The concrete value alone, which is a gap. `what` is a noun phrase for what heddle cannot follow.
  Value* concretize(Value* site, Shadowed scalar, StringRef what);
  /// Makes every operand of `instruction` concrete.
  void concretize_operands(Instruction& instruction, StringRef what);

  Function& function;
  SiteTable& sites;
  Emitter out;
  Shadows shadows;
  FieldAddresses fields;
  /// The block of the program map that holds the instruction at hand.
  SiteId block = SiteId::none;
};

}  // namespace heddle::instrument
