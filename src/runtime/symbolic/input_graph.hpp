// Inputs that are pointers, and the heap graphs that grow from them: the logical input map of CUTE (Sen,
// Marinov and Agha, FSE 2005, section 4), with the lazy initialisation of Khurshid, Păsăreanu and Visser
// (TACAS 2003).
//
// Each input pointer reserves an empty object, and is a small variable that selects null, that object, or
// one reserved earlier for its type. So the solver treats a comparison of pointers as it does any other, and
// changes only the pointers that it must. An object's fields become inputs when it is first used.
//
// CUTE lets two pointers alias only if the program compares them. Here the first use of a pointer also
// branches on its being null and on its being each object already in use. Which of the unused objects it is
// cannot matter, and stays undecided, so each shape of graph is met once. Among threads it can matter, since
// steps name addresses, and there the address itself is pinned.
#pragma once

#include "runtime/memory/objects.hpp"
#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt {

void reset_input_graphs();

/// The number of a new graph, against which `--objects` counts.
unsigned new_graph();

/// The running thread's next input, of a pointer or reference type.
NodeId new_pointer_input(abi::Site site, const abi::InputType& type, unsigned graph, const char* name,
                         InputHolder holder);

/// If `address` is an input pointer plus an offset, decides which object is meant and returns the address
/// within that one. Otherwise returns it as it is.
NodeId resolve_input_pointer(abi::Site site, NodeId address);

/// Call when an expression has been pinned to a value, which may be an address.
void note_pinned(abi::Site site, Word value);

/// Gives up on the run if `object` stands for an unknown number of elements, of which it holds one.
void excuse_overrun(abi::Site site, const Object& object);

}  // namespace heddle::rt
