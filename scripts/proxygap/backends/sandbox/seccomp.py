"""Which system calls a confined process may make.

Any other fails. So there is no socket, no new process, no signal to another process, no shared
memory, and no change to a file's mode, owner or times, which Landlock does not guard.
"""

import errno
import fcntl
import os
import resource
import socket
import tempfile
import termios

CLONE_THREAD = 0x10000
SOCKET_TYPE_MASK = 0xF
ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    mmap munmap mremap mprotect madvise brk futex rseq set_robust_list exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage pause
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    recvfrom recvmsg sendto getsockname getsockopt getrandom uname sysinfo sched_yield
    sched_getaffinity getpid getppid gettid getuid geteuid getgid getegid getrlimit
"""


def compile_filter() -> bytes:
    """A BPF program, so that each process only has to load it."""
    # It raises at import if the machine has no libseccomp.
    import pyseccomp
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

    rules = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))
    for name in ALLOWED.split():
        rules.add_rule(ALLOW, name)
    # Its flags lie in memory, which a filter cannot read. On ENOSYS, libc uses `clone`.
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    # asyncio needs a pair. A datagram pair could write to any socket file.
    stream = Arg(1, MASKED_EQ, SOCKET_TYPE_MASK, socket.SOCK_STREAM)
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    # Other commands can aim SIGIO at another process, or lock a shared file.
    for command in ("F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_DUPFD_CLOEXEC"):
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(1, EQ, resource.RLIMIT_STACK))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
