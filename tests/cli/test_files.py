"""Each run's private copy of /tmp, /dev/shm and the folder where heddle started. Only the test's own files are used."""

import os
import shutil
import tempfile
from pathlib import Path

from support import HEDDLE, PROGRAMS, InFolder

HEADERS = "".join(f"#include <{name}.h>\n" for name in
                  "assert errno fcntl heddle stdio stdlib string sys/mman sys/sendfile sys/stat unistd".split())
SEEDS = int(os.environ.get("FILE_SEEDS", 150))


def plant(top: Path) -> None:
    """Makes the files that are there before a run."""
    shutil.rmtree(top, ignore_errors=True)
    (top / "folder/folder").mkdir(parents=True)
    (top / "inner").mkdir()
    for name in ("file", "folder/file", "folder/folder/inner"):
        (top / name).write_text(name)
    (top / "link").symlink_to("folder")
    (top / "folder/link").symlink_to(top / "file")
    (top / "folder/folder/link").symlink_to("new")


def snapshot(top: Path) -> dict[Path, tuple[int, int, int]]:
    statuses = {path: path.lstat() for path in (top, *top.rglob("*"))}
    return {path: (status.st_mode, status.st_size, status.st_ctime_ns) for path, status in statuses.items()}


class AgainstLinux(InFolder):
    def test_random_calls_give_what_they_give_natively(self) -> None:
        top = self.folder / "top"
        self.run_command("gcc", "-w", PROGRAMS / "file_calls.c", "-o", "native")
        for seed in range(SEEDS):
            plant(top)
            self.write(f"expected/{seed}", self.run_command(self.folder / "native", str(seed), cwd=top).stdout)
        plant(top)
        before = snapshot(top)
        done = self.run_command(HEDDLE, "check", PROGRAMS / "file_calls.c", f"-DSEEDS={SEEDS}", "--time", "5m",
                                f'-DEXPECTED="{self.folder}/expected"', "--strategy", "dpor", "--out", self.out,
                                cwd=top)
        self.assertEqual(self.report()["verdict"], "verified", done.stdout)
        self.assertEqual(self.report()["stats"]["executions"], SEEDS)
        self.assertEqual(snapshot(top), before)


class PrivateCopy(InFolder):
    def check_body(self, body: str, verdict: str = "verified") -> str:
        """The body runs in two executions, so that the second would see what the first left."""
        main = f'int main(void) {{ if (heddle_range(0, 1)) puts(""); {body} }}'
        self.write("main.c", f"#define _GNU_SOURCE\n{HEADERS}{main}")
        return " ".join(self.check("main.c", "-j", "1", verdict=verdict)["reasons"])

    def test_each_folder_is_copied_on_write(self) -> None:
        for parent in ("/tmp", "/dev/shm", self.folder):
            with self.subTest(parent), tempfile.TemporaryDirectory(dir=parent) as folder:
                file = Path(folder, "file")
                file.write_text("7")
                before = snapshot(file.parent)
                self.check_body(f"""
                    FILE* file = fopen("{file}", "a+");
                    assert(fgetc(file) == '7' && fgetc(file) == EOF && fputc('8', file) && fclose(file) == 0);
                    assert(mkdir("{folder}/new", 0700) == 0 && rename("{file}", "{folder}/new/file") == 0);""")
                self.assertEqual(snapshot(file.parent), before)

    def test_home_is_private_wherever_it_is(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/var/tmp"))).resolve()
        self.out = self.folder / "heddle-out"
        self.write("data/file", "7")
        self.check_body(f"""assert(strcmp(getcwd((char[4096]){{}}, 4096), "{self.folder}") == 0);
                            assert(unlink("{self.folder}/data/file") == 0 && rmdir("data") == 0);""")
        self.assertEqual((self.folder / "data/file").read_text(), "7")

    def test_shared_memory_and_temporary_files(self) -> None:
        name = self.folder.name
        self.check_body(f"""
            int shared = shm_open("/{name}", O_RDWR | O_CREAT | O_EXCL, 0600);
            assert(shared >= 0 && ftruncate(shared, 4096) == 0 && access("/dev/shm/{name}", F_OK) == 0);
            *(char*)mmap(0, 4096, PROT_WRITE, MAP_SHARED, shared, 0) = 7;
            assert(shm_unlink("/{name}") == 0 && shm_open("/{name}", O_RDWR, 0) < 0 && errno == ENOENT);
            char folder[] = "{self.folder}/XXXXXX", file[] = "XXXXXX.txt", bad[] = "XXXXX";
            assert(mkdtemp(folder) && chdir(folder) == 0 && mkstemps(file, 4) >= 0 && access(file, W_OK) == 0);
            assert(mkstemp(bad) < 0 && errno == EINVAL && fputc(1, tmpfile()) == 1);""")
        self.assertFalse(Path("/dev/shm", name).exists())

    def test_times_and_modes_can_be_set(self) -> None:
        os.utime(self.write("old", "7"), (1000, 2000))
        self.check_body("""
            struct stat status;
            assert(rename("old", "new") == 0 && stat("new", &status) == 0 && status.st_mtime == 2000);
            int file = open("new", O_RDONLY);
            assert(fchmod(file, 0400) == 0 && futimens(file, (struct timespec[]){{0, UTIME_OMIT}, {1L << 31}}) == 0);
            assert(stat("new", &status) == 0 && status.st_mtime == 1L << 31 && (status.st_mode & 0777) == 0400);""")

    def test_inputs_pass_through_a_copy_of_a_file(self) -> None:
        self.check_body("""
            int key = heddle_range(0, 1000), copied = 0, first = open("a", O_RDWR | O_CREAT, 0600);
            int second = fileno(tmpfile()), third = fileno(tmpfile());
            off_t from = 1, to = 2;
            assert(pwrite(first, &key, 4, 1) == 4 && sendfile(second, first, &from, 99) == 4 && from == 5);
            assert(copy_file_range(second, &(off_t){0}, third, &to, 4, 0) == 4 && to == 6);
            assert(lseek(third, 2, SEEK_CUR) == 2 && read(third, &copied, 4) == 4 && copied == key);
            assert(sendfile(open("a", O_RDONLY), third, 0, 1) < 0 && errno == EBADF);""")

    def test_proc_shows_the_paths_that_the_program_knows(self) -> None:
        self.check_body(f"""
            char link[40], path[4096] = "";
            sprintf(link, "/proc/self/fd/%d", creat("made", 0600));
            assert(readlink(link, path, sizeof path) > 0 && strcmp(path, "{self.folder}/made") == 0);
            assert(access("/proc/self/cwd/made", F_OK) == 0 && fopen(link, "w"));""")

    def test_first_change_to_an_open_file_is_a_gap(self) -> None:
        file = self.write("old", "7")
        before = snapshot(file)
        for change in ('creat("old", 0600);', "fchmod(file, 0);"):
            self.assertIn("is open", self.check_body(f'int file = open("old", O_RDONLY); {change}', "inconclusive"))
        self.assertEqual(snapshot(file), before)

    def test_side_effects_reach_the_real_files(self) -> None:
        self.write("main.c", HEADERS + 'int main(void) {'
                                       'heddle_range(0, 1) ? mkdir("made", 0700) : mkdir("made", 0750); '
                                       'assert(chdir("made") == 0); }')
        self.check("main.c", "--allow-side-effects", "-j", "1", verdict="verified")
        self.assertEqual(os.listdir(self.folder / "made"), [])

    def test_runs_leave_no_files_and_no_descriptors(self) -> None:
        temporary = self.folder / "temporary"
        temporary.mkdir()
        self.write("old", "7")
        self.write("main.c", HEADERS + """#include <dirent.h>
            int main(void) {
              for (int i = 0; i < 8; i++) if (heddle_range(0, 1)) puts("");
              assert(open("old", O_WRONLY) == 3 && mkdir("new", 0700) == 0 && chdir("new") == 0);
              static DIR* folder;
              assert(readdir(folder = opendir("..")) && creat("file", 0600) == 5);
            }""")
        self.run_command(HEDDLE, "check", "main.c", "--time", "5m", env={**os.environ, "TMPDIR": str(temporary)})
        self.assertEqual(self.report()["stats"]["executions"], 256)
        self.assertEqual(os.listdir(temporary), [])
