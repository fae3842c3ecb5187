/* Every model includes this.
 *
 * A model is an ordinary definition of a library function that is named in runtime/library.def. heddle-cc
 * compiles it like the program itself, so inputs stay symbolic through it and its accesses are checked. Each
 * branch on an input is one more path for the search, so models choose with `heddle_choose`, `&` and `|`
 * wherever both ways are safe to compute. They behave as glibc and libstdc++ do in the "C" locale. */
#ifndef HEDDLE_MODEL_H
#define HEDDLE_MODEL_H

/* Tells the pass what this file is. */
__attribute__((used)) static const char heddle_model_file __asm__("heddle_model_file") = 0;

/* `condition ? a : b` as one expression, with no branch. The pass replaces each call. */
__attribute__((nothrow)) long heddle_choose(int condition, long a, long b) __asm__("heddle_choose");

/* The operation, a noun phrase, is taken to be a seq_cst fence, and that is listed as an assumption. The
 * pass replaces each call. */
__attribute__((nothrow)) void heddle_assume_fence(const char* operation) __asm__("heddle_assume_fence");

/* The bit by which an ASCII letter's two cases differ. */
enum { case_bit = 'a' - 'A' };

static inline int is_between(int c, int first, int last) {
  return (unsigned)c - first <= (unsigned)last - first;
}
static inline int is_space(int c) { return (c == ' ') | is_between(c, '\t', '\r'); }
static inline int to_lower(int c) { return c + case_bit * is_between(c, 'A', 'Z'); }

#endif
