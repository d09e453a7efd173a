"""The system calls that a student process may make: seccomp closes what Landlock leaves open.

Any call not named here fails as if the kernel lacked it, so a newer kernel adds no way out.
libseccomp knows each architecture's numbers, and passes over the names that one lacks.
"""

import errno
import os
import socket
import termios
from contextlib import suppress
from tempfile import TemporaryFile

from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arg, SyscallFilter

ALLOWED = """
read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3
pipe pipe2 sendfile copy_file_range fsync fdatasync ftruncate flock fadvise64 creat umask
stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents getdents64
getcwd chdir fchdir mkdir mkdirat rmdir rename renameat renameat2 link linkat symlink symlinkat
unlink unlinkat readlink readlinkat mknod mknodat
mmap munmap mremap mprotect madvise msync mincore brk membarrier mbind get_mempolicy
poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
eventfd eventfd2 sendto recvfrom recvmsg shutdown getsockname getpeername getsockopt
fork vfork execve exit exit_group wait4 waitid kill tgkill futex set_tid_address set_robust_list
rseq arch_prctl restart_syscall sched_yield sched_getaffinity sched_getparam sched_getscheduler
sched_get_priority_min sched_get_priority_max getcpu getpriority
rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
pause alarm getitimer setitimer timer_create timer_settime timer_gettime timer_delete
time times gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep
getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getresuid getresgid
getgroups getrlimit setrlimit getrusage uname sysinfo getrandom
""".split()
# These succeed and do nothing, so that copying a file works. Landlock cannot confine the first
# two lines to the scratch folder, and the last would let a process leave the watched group.
IGNORED = """
chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat
setsid setpgid setpriority sched_setaffinity
""".split()
ATTRIBUTES = [f"{f}{verb}xattr" for f in ("", "l", "f") for verb in "get set list remove".split()]
IOCTLS = "TCGETS TIOCGWINSZ FIONREAD FIONBIO FIOCLEX FIONCLEX".split()
FCNTLS = [*range(8), 36, 37, 38, 1030, 1032]  # flags, locks and copies; no signals, no leases
PRCTLS = [15, 16]  # a thread's name
NEW_NAMESPACES = 0x7E020000


def allowlist(landlock_abi: int) -> bytes:
    """The filter for every student process."""
    rules = SyscallFilter(ERRNO(errno.ENOSYS))

    def add(action: int, name: str, *conditions: Arg) -> None:
        with suppress(OSError, ValueError):  # a name this libseccomp lacks stays refused
            rules.add_rule(action, name, *conditions)

    for names, action in (
        (ALLOWED + ["truncate"] * (landlock_abi >= 3), ALLOW),
        (IGNORED, ERRNO(0)),
        (ATTRIBUTES, ERRNO(errno.ENOTSUP)),
        (["socket"], ERRNO(errno.EACCES)),
    ):
        for name in names:
            add(action, name)
    for name, position, values in (
        ("ioctl", 1, [getattr(termios, name) for name in IOCTLS]),
        ("fcntl", 1, FCNTLS),
        ("prctl", 0, PRCTLS),
        ("prlimit64", 0, [0]),
    ):
        for value in values:
            add(ALLOW, name, Arg(position, EQ, value))
    add(ALLOW, "clone", Arg(0, MASKED_EQ, NEW_NAMESPACES, 0))
    stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)  # a datagram pair could send elsewhere
    add(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    for name, flags in (("open", 1), ("openat", 2)):  # older Landlock lets a reader truncate
        add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_WRONLY))
        add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_RDWR))
    with TemporaryFile() as program:  # compiled once, not in each process
        rules.export_bpf(program)
        program.seek(0)
        return program.read()


def signals_to_self() -> SyscallFilter:
    """For kernels whose Landlock cannot scope signals: one sent to another process is dropped."""
    rules = SyscallFilter(ALLOW)
    for name in ("kill", "tgkill"):
        rules.add_rule(ERRNO(0), name, Arg(0, NE, os.getpid()))
    return rules
