"""--memory."""

import os

from support import BUILD, PROGRAMS, InFolder

DPOR = ("--strategy", "dpor")


class Cap(InFolder):
    def peak_megabytes(self, *words) -> float:
        process = self.start("check", *words)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual(process.returncode, 0)
        return usage.ru_maxrss / 1024

    def test_shedding_keeps_the_search_whole_and_small(self) -> None:
        source, program = PROGRAMS / "ever_new_expressions.c", self.folder / "program"
        self.run_command(BUILD / "bin/heddle-cc", "-O1", "-DBITS=11", source, "-o", program)
        peaks = []
        for cap in ((), ("--memory", "20M")):
            peaks.append(self.peak_megabytes(program, *DPOR, "-j", "1", "--time", "10m", *cap))
            report = self.report()
            self.assertEqual((report["verdict"], report["stats"]["exhaustive_executions"]), ("verified", 2048))
        self.assertLess(peaks[1], peaks[0] / 2)

    def test_what_cannot_be_shed_stops_the_search_until_it_is_resumed(self) -> None:
        source = self.write("bits.c", """
            #include <heddle.h>
            int main(void) {
              unsigned char bits[15], count = 0;
              heddle_input(bits);
              for (int i = 0; i < 15; i++) if (bits[i] > 7) count++;
              return count > 15;
            }""")
        search = (source, *DPOR, "--order", "bfs", "--time", "10m")
        report = self.check(*search, "--memory", "4", verdict="inconclusive")
        self.assertIn("raise --memory", str(report["reasons"]))
        report = self.check(*search, "--memory", "1G", "--resume", verdict="verified")
        self.assertEqual(report["stats"]["executions"], 1 << 15)
