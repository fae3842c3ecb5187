"""`-p` takes each source's options from compile_commands.json."""

import json

from support import InFolder

MAIN = """#include <assert.h>
#include <string.h>
#include "limit.h"
int other(void);
int main(void) { assert(strcmp(NAME, "a b") == 0 && SIZE == 1 && (char)255 > 0); assert(other() < LIMIT); }
"""


class CompileCommands(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.write("main.c", MAIN)
        self.write("other.c", "int other(void) { return SIZE; }\n")
        self.write("my include/limit.h", "#ifndef LIMIT\n#define LIMIT 2\n#endif\n")
        self.write("build/more.rsp", "-funsigned-char\n-DSIZE=1\n")
        main = r'gcc "-DNAME=\"a b\"" -I ../my\ include @more.rsp -Werror -fipa-pta -MF a.d -o main.o -c ../main.c'
        self.write("build/compile_commands.json", json.dumps([
            {"directory": str(self.folder / "build"), "file": "../main.c", "command": main},
            {"directory": str(self.folder), "file": "other.c", "arguments": ["gcc", "-D", "SIZE=2", "-c", "other.c"]},
        ]))

    def test_each_source_gets_its_own_options(self) -> None:
        report = self.check("-p", "build", "main.c", "other.c", verdict="bug")
        self.assertIn("other() < LIMIT", report["findings"][0]["message"])
        self.heddle("replay", self.out / report["findings"][0]["witness"], status=1)
        self.check("-p", "build", "main.c", "other.c", "-DLIMIT=3", verdict="verified")

    def test_bad_databases_are_refused(self) -> None:
        self.write("new.c", "int main(void) {}\n")
        self.refuses("check", "-p", "build", "new.c", saying="has no command for new.c")
        self.refuses("check", "-p", ".", "new.c", saying="compile_commands.json")
        for text in ("[", '[{"file": 3}]', '"text"'):
            self.write("compile_commands.json", text)
            self.refuses("check", "-p", ".", "new.c", saying="is no compilation database")
        self.write("compile_commands.json",
                   json.dumps([{"directory": ".", "file": "new.c", "command": "cc $(touch ran) new.c"}]))
        self.refuses("check", "-p", ".", "new.c", saying="needs a shell")
        self.assertFalse((self.folder / "ran").exists())
