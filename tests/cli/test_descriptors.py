"""Sockets reach nothing outside the run, deadlocks name their descriptor, and runs leave none open."""
import select
import socket

from support import InFolder

HEADERS = "".join(f"#include <{name}.h>\n" for name in
                  "arpa/inet heddle pthread stdlib sys/epoll sys/timerfd sys/un unistd".split())


class WithProgram(InFolder):
    def program(self, body: str, before: str = "") -> str:
        self.write("main.c", f"{HEADERS}{before}\nint main(void) {{ {body} }}\n")
        return "main.c"


class Guard(WithProgram):
    """Each program aims at a socket that the test has made."""

    def listener(self, family: int, kind: int, address: str | tuple[str, int]) -> socket.socket:
        made = self.enterContext(socket.socket(family, kind))
        made.bind(address)
        if kind == socket.SOCK_STREAM:
            made.listen()
        return made

    def assert_refused(self, listener: socket.socket, body: str) -> None:
        report = self.check(self.program(body + " abort();"), verdict="inconclusive")
        self.assertIn("--allow-side-effects", str(report))
        self.assertEqual(select.select([listener], [], [], 0)[0], [])

    @staticmethod
    def port_of(listener: socket.socket) -> str:
        port = listener.getsockname()[1]
        return f"(void*)&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16"

    def test_port_that_the_run_does_not_own(self) -> None:
        tcp = self.listener(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))
        self.assert_refused(tcp, f"connect(socket(AF_INET, SOCK_STREAM, 0), {self.port_of(tcp)});")
        udp = self.listener(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))
        self.assert_refused(udp, f'sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, {self.port_of(udp)});')

    def test_path_that_the_run_does_not_own(self) -> None:
        listener = self.listener(socket.AF_UNIX, socket.SOCK_STREAM, str(self.folder / "server"))
        self.assert_refused(listener, f"""struct sockaddr_un name = {{AF_UNIX, "{self.folder}/server"}};
                            connect(socket(AF_UNIX, SOCK_STREAM, 0), (void*)&name, sizeof name);""")

    def test_run_has_its_own_port_of_that_number(self) -> None:
        outside = self.listener(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))
        self.check(self.program(f"""
            int server = socket(AF_INET, SOCK_STREAM, 0);
            heddle_assert(bind(server, {self.port_of(outside)}) == 0 && listen(server, 1) == 0);
            heddle_assert(connect(socket(AF_INET, SOCK_STREAM, 0), {self.port_of(outside)}) == 0);
            heddle_assert(accept(server, NULL, NULL) >= 0);"""), verdict="verified")
        self.assertEqual(select.select([outside], [], [], 0)[0], [])

    def test_side_effects_reach_the_real_port(self) -> None:
        tcp = self.listener(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))
        self.check(self.program(f"connect(socket(AF_INET, SOCK_STREAM, 0), {self.port_of(tcp)});"),
                   "--allow-side-effects", "--max-runs", "1", verdict="inconclusive")
        self.assertEqual(select.select([tcp], [], [], 0)[0], [tcp])


class Reports(WithProgram):
    def test_deadlock_names_the_descriptor(self) -> None:
        done = self.heddle("check", self.program("int ends[2]; pipe(ends); read(ends[0], ends, 1);"), status=1)
        self.assertIn("main waits to read descriptor 3 (a pipe)", done.stdout)


class Leaks(WithProgram):
    def test_each_run_finds_the_same_descriptors(self) -> None:
        # Each run leaves a descriptor of each kind open, and some that only a blocked call or a listener holds.
        self.check(self.program("""
            for (int number = 3; number < 1024; number++)
              heddle_assert(lseek(number, 0, SEEK_CUR) < 0 && errno == EBADF);
            pipe(ends);
            epoll_create1(0);
            timerfd_create(CLOCK_MONOTONIC, 0);
            struct sockaddr_un name = {AF_UNIX, "\\0name"};
            int server = socket(AF_UNIX, SOCK_STREAM, 0);
            bind(server, (void*)&name, sizeof name);
            listen(server, 1);
            connect(socket(AF_UNIX, SOCK_STREAM, 0), (void*)&name, sizeof name);
            pthread_create(&(pthread_t){0}, NULL, take, NULL);
            close(ends[0]);""", before="""#include <errno.h>
            int ends[2];
            void* take(void* unused) { return (void*)read(ends[0], &unused, 1); }"""),
                   "--strategy", "sample", "--max-runs", "30", verdict="inconclusive")
