# `heddle replay --gdb` starts gdb with this.
set print thread-events off
set breakpoint pending on
# The runtime sees system calls through this signal.
handle SIGSYS nostop noprint pass

python
import os


def show_own_frame(event):
    """Goes from the runtime's frames up to the user's line."""
    if failure not in getattr(event, "breakpoints", ()):
        return
    frame = gdb.newest_frame()
    while frame is not None:
        source = frame.find_sal().symtab
        in_runtime = "libheddle-rt" in (gdb.solib_name(frame.pc()) or "")
        if source is not None and not in_runtime and not os.path.realpath(source.fullname()).startswith("/usr/"):
            frame.select()
            break
        frame = frame.older()
    print("\nheddle: stopped at a finding.")
    gdb.execute("frame")


failure = gdb.Breakpoint("heddle_failure_breakpoint", internal=True)
failure.silent = True
gdb.events.stop.connect(show_own_frame)
end
