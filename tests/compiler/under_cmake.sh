#!/usr/bin/env bash
# usage: under_cmake.sh FOLDER-OF-HEDDLE CMAKE
# Builds a project with a static and a shared library, runs it natively, and finds the bug that needs an
# input to pass through both.
set -euo pipefail
tools=$1 cmake=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat > CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(sample C)
add_library(twice STATIC twice.c)
add_library(next SHARED next.c)
add_executable(sample main.c)
target_link_libraries(sample twice next)
END
echo 'int twice(int x) { return 2 * x; }' > twice.c
echo 'int next(int x) { return x + 1; }' > next.c
cat > main.c <<'END'
#include <heddle.h>
#include <stdio.h>
int twice(int), next(int);
int main(void) {
  int result = next(twice(heddle_range(3, 1000)));
  printf("%d\n", result);
  heddle_assert(result != 777);
}
END

CC=$tools/heddle-cc "$cmake" -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
"$cmake" --build build
[[ $(build/sample) == 7 ]]
status=0
"$tools/heddle" check build/sample -j 1 > report || status=$?
[[ $status == 1 ]]
grep 388 report
