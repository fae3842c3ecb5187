"""Which functions heddle's compilers optimise. The choice shows in no verdict, only in time."""

import re

from support import BUILD, InFolder

SOURCE = """
#include <stdatomic.h>
#include <stdlib.h>
int table[4096];
atomic_int flag;
int mixed(int x) { return x * 31 + 7; }
void long_loop(int count) { for (int i = 0; i < count; i++) table[i] = mixed(table[i]); }
void long_nest(void) { for (int i = 0; i < 64; i++) for (int j = 0; j < 64; j++) table[j] += i; }
int recursion(int n) { return n < 2 ? n : recursion(n - 1) + recursion(n - 2); }
__attribute__((hot)) void marked(void) { flag++; }

void no_loop(void) { table[0]++; }
void short_loop(void) { for (int i = 0; i < 8; i++) table[i]++; }
void spinning(void) { while (!flag) {} }
void allocating(int count) { for (int i = 0; i < count; i++) free(malloc(1)); }
#define TEN(x) x x x x x x x x x x
void large(int count) { for (int i = 0; i < count; i++) { TEN(TEN(table[i] ^= table[i + 1];)) } }
"""
HOT = {"mixed", "long_loop", "long_nest", "recursion", "marked"}
COLD = {"no_loop", "short_loop", "spinning", "allocating", "large"}


class HotCode(InFolder):
    def test_only_small_loops_that_compute_are_optimised(self) -> None:
        for level in "-O2", "-Oz":
            with self.subTest(level=level):
                code = self.run_command(BUILD / "bin/heddle-cc", level, "-S", "-emit-llvm", "-o", "-",
                                        self.write("loops.c", SOURCE)).stdout
                defined = re.findall(r"; Function Attrs: (.*)\ndefine [^@]*@(\w+)\(", code)
                self.assertEqual({name for attributes, name in defined if "optnone" in attributes}, COLD)
                self.assertEqual({name for attributes, name in defined if "optnone" not in attributes}, HOT)
