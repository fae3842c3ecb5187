"""The rules of the source tree that the compiler alone does not show."""

import json
import re
import shlex

from support import BUILD, ROOT, InFolder

HARNESS_PREFIXES = ("__heddle_", "heddle_", "__VERIFIER_", "klee_", "__Crest")


class Layout(InFolder):
    def test_the_library_table_names_what_the_runtime_defines(self):
        table = "".join(part.read_text() for part in (ROOT / "src/runtime/library").glob("*.def"))
        rows = re.findall(r"^HEDDLE_(INTERPOSED|WRAPPER|CANCELLABLE|DEFINED|INSTRUMENTED|FUNCTION)\((\w+)", table,
                          re.MULTILINE)
        symbols = [symbol for _, symbol in rows]
        self.assertEqual(len(symbols), len(set(symbols)))

        listing = self.run_command("nm", "-D", "--defined-only", BUILD / "lib/heddle/libheddle-rt.so").stdout
        exported = {line.split()[-1] for line in listing.splitlines()}
        own_rows = {symbol for kind, symbol in rows if kind not in ("INSTRUMENTED", "FUNCTION")}
        self.assertEqual(own_rows - exported, set())
        self.assertEqual({symbol for symbol in exported - own_rows if not symbol.startswith(HARNESS_PREFIXES)}, set())

    def sees(self, source, header):
        """Whether a file that is compiled as `source` is can include the header."""
        commands = json.loads((BUILD / "compile_commands.json").read_text())
        words = shlex.split(next(each["command"] for each in commands if each["file"].endswith("/src/" + source)))
        self.assertTrue((ROOT / "src" / header).exists())
        probe = self.write("probe.cpp", f'#if !__has_include("{header}")\n#error\n#endif\n')
        folders = [word for word in words if word.startswith("-I")]
        return self.run_command("clang++-19", "-E", *folders, probe, status=None).returncode == 0

    def test_a_layer_sees_only_the_layers_below_it(self):
        self.assertTrue(self.sees("runtime/sync/mutex.cpp", "runtime/base/threads.hpp"))
        self.assertFalse(self.sees("runtime/base/threads.cpp", "runtime/symbolic/expressions.hpp"))
        self.assertFalse(self.sees("runtime/memory/races.cpp", "runtime/schedule/perform.hpp"))
        self.assertFalse(self.sees("runtime/sync/mutex.cpp", "runtime/kernel/time.hpp"))
        self.assertTrue(self.sees("search/table.cpp", "trace/test.hpp"))
        self.assertFalse(self.sees("search/table.cpp", "runner/runner.hpp"))
        self.assertFalse(self.sees("verdict/proof.cpp", "report/report.hpp"))
