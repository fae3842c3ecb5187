#!/bin/bash
# usage: inputs.sh HEDDLE JAVA
# Jars, folders of classes and the class path are taken, and bad input gets a message.
set -eu
heddle=$1
tools=$(dirname "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect STATUS TEXT ARGUMENT...
expect() {
  local status=0 wanted=$1 text=$2
  shift 2
  "$heddle" "$@" >output 2>&1 || status=$?
  if ((status != wanted)) || ! grep -qF -- "$text" output; then
    echo "heddle $*: expected status $wanted and '$text', got status $status and:"
    cat output
    exit 1
  fi
}

echo 'package lib; public class Limits { public static int twice(int x) { return 2 * x; } }' >Limits.java
echo 'package app; class Bank { static void pay(int x) { assert lib.Limits.twice(x) != 86; } }' >Bank.java
"$tools/javac" -g -d classes Limits.java Bank.java
mkdir library empty
mv classes/lib library
"$tools/jar" --create --file bank.jar -C classes .

expect 1 'x = ' check -j 1 bank.jar --class-path library --entry Bank.pay
expect 1 'app/Bank.java:1' replay heddle-out/witnesses/assertion-1.json

# The debugger sees the failure, its frames and its variables.
"$heddle" replay heddle-out/witnesses/assertion-1.json --jdwp 0 >replayed 2>&1 &
replay=$!
until address=$(grep -o '127[.0-9]*:[0-9]*' replayed); do kill -0 "$replay" && sleep 0.1; done
await() { for _ in {1..600}; do grep -qs "$1" debugged && break; sleep 0.1; done; }
{ await 'main\[1\]'; echo cont; await 'Exception occurred.*'; echo locals; await 'x = '; echo cont; } |
  "$tools/jdb" -attach "$address" >debugged 2>&1
wait "$replay" || (($? == 1))
grep -q 'x = 43\|x = -2147483605' debugged || { cat debugged; exit 1; }

# The tests that it writes compile, and pass on a real JVM.
cat >Sums.java <<'END'
class Sums {
    static class Cell { private long value; Cell next; }
    static int classify(Cell cell, char c) { return cell == null ? 0 : cell.value != c + 9 ? 1 : cell.next == cell ? 2 : 3; }
    public static void main(String[] arguments) throws Exception {
        var constructor = Class.forName("GeneratedTest").getDeclaredConstructor();
        for (var method : constructor.getDeclaringClass().getDeclaredMethods())
            if (method.getName().startsWith("path")) System.out.println(method.invoke(constructor.newInstance()));
    }
}
END
expect 0 verified check -j 1 Sums.java --entry classify
junit=$(printf '/usr/share/java/%s.jar:' junit-jupiter-api junit-platform-commons opentest4j apiguardian-api)
"$tools/javac" -cp "$junit" -d suite Sums.java heddle-out/tests/generated.java
"$tools/java" -cp "${junit}suite" Sums >ran
(($(wc -l <ran) == 4))

expect 0 'lib.Limits is missing' check -j 1 classes --entry app.Bank.pay
expect 2 'no main method' check classes
expect 2 'holds no Java classes' check empty
expect 2 'does not compile' check Bank.java
echo nonsense >classes/app/Bank.class
expect 2 'is damaged' check classes
