"""A file beyond a stated limit is refused with one line, before it costs much time or memory."""

import json
import os
import resource

from support import ADD_ALL, HEDDLE, InFolder

MIB = 1 << 20


class Limits(InFolder):
    def refuses_in_little_memory(self, *words: str, saying: str) -> None:
        def restrict() -> None:
            resource.setrlimit(resource.RLIMIT_AS, (768 * MIB, 768 * MIB))

        complaint = self.run_command(HEDDLE, *words, status=2, preexec_fn=restrict).stderr
        self.assertIn(saying, complaint)
        self.assertEqual(complaint.count("\n"), 1, complaint)

    def test_witnesses(self) -> None:
        long_list = "[" + "{}," * 4_000_000 + "{}]"
        for cause, text in {
            "more than 64 members": json.dumps({f"key{number}": 0 for number in range(200_000)}),
            "more than 5000000 items": "[" + "0," * (20 * MIB) + "0]",
            "more than 10000000 lists, objects and strings": f"[{long_list},{long_list},{long_list}]",
        }.items():
            with self.subTest(cause):
                self.write("a.json", text)
                self.refuses_in_little_memory("replay", "a.json", saying=cause)

    def test_brackets_and_commas_in_strings_do_not_count(self) -> None:
        self.write("a.json", json.dumps({"text": '\\"' + "[{," * 100}))
        self.refuses("replay", "a.json", saying="other kind of JSON")

    def test_saved_searches(self) -> None:
        for size, cause in ((2048, "limit of 1024 MiB"), (1000, "is no saved search")):
            os.truncate(self.write("shard/search.state", ""), size * MIB)
            self.refuses_in_little_memory("merge", "shard", saying=cause)

    def test_warnings(self) -> None:
        for cause, text in {
            "nested more than 100 deep": '{"runs":' + "[" * 1000,
            "more than 5000000 items": '{"runs":[' + "{}," * 6_000_000 + "{}]}",
            "more than 100000 warnings": json.dumps({"runs": [{"results": [{}] * 100_001}]}),
            "it has more than 100000 warnings": "WARNING: ThreadSanitizer: data race\n" * 100_001,
        }.items():
            with self.subTest(cause):
                self.refuses("check", ADD_ALL, "--warnings", self.write("warnings", text), saying=cause)
        os.truncate(self.folder / "warnings", 257 * MIB)
        self.refuses("check", ADD_ALL, "--warnings", "warnings", saying="limit of 256 MiB")

    def test_tasks(self) -> None:
        self.write("a.yml", f"format_version: &name {'a' * 500_000}\ninput_files: [{'*name, ' * 1000}]\n")
        self.refuses_in_little_memory("check", "a.yml", saying="more than 100 input_files")
