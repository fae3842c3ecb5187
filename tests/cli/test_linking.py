"""heddle-cc links whatever clang links."""

from support import BUILD, InFolder


class Linking(InFolder):
    def link_and_run(self, source: str, *options: str) -> None:
        self.write("program.c", source)
        self.run_command(BUILD / "bin/heddle-cc", "program.c", "-o", "program", *options)
        self.run_command(self.folder / "program")

    def test_without_the_maths_library(self) -> None:
        self.link_and_run('#include <stdlib.h>\nint main(void) { return atoi("0"); }\n')

    def test_with_a_maths_library_that_only_the_models_need(self) -> None:
        source = "#include <math.h>\nint main(int count, char **words) { return lround(count * 0.1); }\n"
        self.link_and_run(source, "-Wl,--as-needed", "-lm")

    def test_options_of_static_and_whole_program_builds(self) -> None:
        self.link_and_run("int main(void) { return 0; }\n", "--static", "-flto", "-fwhole-program-vtables")
