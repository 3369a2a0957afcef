// Ordinary uses of the C and POSIX libraries, which must print the same in and out of a sandbox.
// The first line of stdin names the program; the second holds two numbers.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition)                                                                 \
    do {                                                                                 \
        if (!(condition)) {                                                              \
            fprintf(stderr, "line %d: %s: %s\n", __LINE__, #condition, strerror(errno)); \
            exit(1);                                                                     \
        }                                                                                \
    } while (0)

static int read_sum(FILE *input) {
    int a, b;
    CHECK(fscanf(input, "%d %d", &a, &b) == 2);
    return a + b;
}

static int create(const char *name) {
    int fd = open(name, O_RDWR | O_CREAT | O_TRUNC, 0666);
    CHECK(fd >= 0);
    return fd;
}

static struct stat status_of(const char *name) {
    struct stat status;
    CHECK(stat(name, &status) == 0);
    return status;
}

static void round_trip(FILE *file) {
    CHECK(file);
    CHECK(fprintf(file, "%d 100\n", read_sum(stdin)) > 0 && fflush(file) == 0);
    rewind(file);
    printf("read back %d\n", read_sum(file));
    CHECK(fclose(file) == 0);
}

static void round_trip_in(const char *folder) {
    char path[4096];
    snprintf(path, sizeof path, "%s/stdlib-c-XXXXXX", folder);
    int fd = mkstemp(path);
    CHECK(fd >= 0);
    printf("mode %o\n", status_of(path).st_mode & 0777);
    CHECK(unlink(path) == 0);
    round_trip(fdopen(fd, "w+"));
}

// program: tmpfile
static void run_tmpfile(void) {
    round_trip(tmpfile());
}

// program: mkstemp
static void run_mkstemp(void) {
    const char *folder = getenv("TMPDIR");
    round_trip_in(folder ? folder : P_tmpdir);
}

// program: slash-tmp
static void run_slash_tmp(void) {
    round_trip_in("/tmp");
}

// program: permissions
static void run_permissions(void) {
    umask(027);
    int fd = create("data");
    printf("created %o\n", status_of("data").st_mode & 0777);
    CHECK(chmod("data", 0600) == 0);
    printf("chmod %o\n", status_of("data").st_mode & 0777);
    CHECK(fchmod(fd, 0644) == 0 && access("data", R_OK | W_OK) == 0);
    printf("fchmod %o\n", status_of("data").st_mode & 0777);
}

// program: file-times
static void run_file_times(void) {
    int fd = create("data");
    struct timespec by_name[2] = {{1000, 0}, {2000, 0}}, by_fd[2] = {{0, UTIME_OMIT}, {3000, 0}};
    CHECK(utimensat(AT_FDCWD, "data", by_name, 0) == 0);
    printf("utimensat %ld\n", (long)status_of("data").st_mtime);
    CHECK(futimens(fd, by_fd) == 0);
    struct stat status = status_of("data");
    printf("futimens %ld %ld\n", (long)status.st_atime, (long)status.st_mtime);
}

// program: truncate-and-allocate
static void run_truncate_and_allocate(void) {
    int fd = create("data");
    CHECK((errno = posix_fallocate(fd, 0, 1 << 20)) == 0);
    printf("allocated %ld\n", (long)status_of("data").st_size);
    CHECK(truncate("data", 1000) == 0);
    printf("truncate %ld\n", (long)status_of("data").st_size);
    CHECK(ftruncate(fd, 10) == 0 && fdatasync(fd) == 0);
    printf("ftruncate %ld\n", (long)status_of("data").st_size);
}

// program: file-locks
static void run_file_locks(void) {
    int first = create("lock"), second = create("lock");
    CHECK(flock(first, LOCK_EX) == 0);
    printf("blocked %d\n", flock(second, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK);
    CHECK(flock(first, LOCK_UN) == 0);
    struct flock held = {.l_type = F_WRLCK, .l_len = 10}, asked = {.l_type = F_RDLCK};
    CHECK(fcntl(first, F_SETLKW, &held) == 0 && fcntl(second, F_OFD_GETLK, &asked) == 0);
    printf("written %d, length %ld\n", asked.l_type == F_WRLCK, (long)asked.l_len);
}

// program: fifo
static void run_fifo(void) {
    CHECK(mkfifo("queue", 0600) == 0);
    int reader = open("queue", O_RDONLY | O_NONBLOCK);
    CHECK(reader >= 0);
    int writer = open("queue", O_WRONLY), sent = read_sum(stdin), received;
    CHECK(writer >= 0 && write(writer, &sent, sizeof sent) == sizeof sent);
    CHECK(read(reader, &received, sizeof received) == sizeof received);
    printf("fifo %d, received %d\n", S_ISFIFO(status_of("queue").st_mode), received);
    CHECK(unlink("queue") == 0);
}

// program: poll-select-epoll
static void run_poll_select_epoll(void) {
    int ends[2], epoll = epoll_create1(0);
    CHECK(epoll >= 0 && pipe(ends) == 0);
    struct epoll_event event = {.events = EPOLLIN};
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event) == 0);
    for (int round = 0; round < 2; round++) {
        fd_set set;
        FD_ZERO(&set);
        FD_SET(ends[0], &set);
        int polled = poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, 1);
        int selected = select(ends[0] + 1, &set, NULL, NULL, &(struct timeval){0, 1000});
        int waited = epoll_wait(epoll, &event, 1, 1);
        CHECK(polled >= 0 && selected >= 0 && waited >= 0);
        printf("ready %d %d %d\n", polled, selected, waited);
        CHECK(write(ends[1], "x", 1) == 1);
    }
}

// program: socket-pairs
static void run_socket_pairs(void) {
    int types[] = {SOCK_STREAM, SOCK_DGRAM};
    for (int i = 0; i < 2; i++) {
        int ends[2];
        char buffer[16] = "";
        struct timeval limit = {0, 10000};
        CHECK(socketpair(AF_UNIX, types[i], 0, ends) == 0);
        CHECK(setsockopt(ends[1], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0);
        CHECK(recv(ends[1], buffer, 15, 0) < 0 && errno == EAGAIN);
        struct iovec part = {"cd", 2};
        CHECK(send(ends[0], "ab", 2, 0) == 2);
        CHECK(sendmsg(ends[0], &(struct msghdr){.msg_iov = &part, .msg_iovlen = 1}, 0) == 2);
        CHECK(recv(ends[1], buffer, 15, 0) > 0);
        printf("first read %s\n", buffer);
    }
}

// program: mmap
static void run_mmap(void) {
    int fd = create("data"), access = PROT_READ | PROT_WRITE, stored;
    CHECK(ftruncate(fd, 4096) == 0);
    int *memory = mmap(NULL, 4096, access, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int *file = mmap(NULL, 4096, access, MAP_SHARED, fd, 0);
    CHECK(memory != MAP_FAILED && file != MAP_FAILED);
    memory[7] = read_sum(stdin);
    memcpy(file, memory, 4096);
    CHECK(msync(file, 4096, MS_SYNC) == 0 && munmap(file, 4096) == 0);
    CHECK(pread(fd, &stored, sizeof stored, 7 * sizeof stored) == sizeof stored);
    printf("stored %d\n", stored);
}

// program: named-semaphore
static void run_named_semaphore(void) {
    // Runs in separate pid namespaces can share a pid, so the name is random.
    unsigned long token;
    char name[64];
    int value;
    CHECK(getrandom(&token, sizeof token, 0) == sizeof token);
    snprintf(name, sizeof name, "/stdlib-c-%lx", token);
    sem_t *semaphore = sem_open(name, O_CREAT | O_EXCL, 0600, 3);
    CHECK(semaphore != SEM_FAILED && sem_unlink(name) == 0);
    CHECK(sem_wait(semaphore) == 0 && sem_getvalue(semaphore, &value) == 0);
    printf("value %d\n", value);
    CHECK(sem_close(semaphore) == 0);
}

static sem_t turn;
static double roots;

static void *add_root(void *number) {
    CHECK(sem_wait(&turn) == 0);
    roots += sqrt(*(int *)number);
    CHECK(sem_post(&turn) == 0);
    return NULL;
}

// program: threads-and-semaphore
static void run_threads_and_semaphore(void) {
    pthread_t threads[8];
    int squares[8];
    CHECK(sem_init(&turn, 0, 0) == 0);
    for (int i = 0; i < 8; i++) {
        squares[i] = i * i;
        CHECK((errno = pthread_create(&threads[i], NULL, add_root, &squares[i])) == 0);
    }
    CHECK(sem_post(&turn) == 0);
    for (int i = 0; i < 8; i++) CHECK((errno = pthread_join(threads[i], NULL)) == 0);
    printf("roots %.1f, has a processor %d\n", roots, sysconf(_SC_NPROCESSORS_ONLN) >= 1);
}

static volatile sig_atomic_t signals_seen;

static void count_signal(int number) {
    (void)number;
    signals_seen++;
}

// program: signals-to-itself
static void run_signals_to_itself(void) {
    CHECK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_signal}, NULL) == 0);
    CHECK(raise(SIGUSR1) == 0);
    CHECK(kill(getpid(), SIGUSR1) == 0);
    CHECK((errno = pthread_kill(pthread_self(), SIGUSR1)) == 0);
    CHECK(sigqueue(getpid(), SIGUSR1, (union sigval){0}) == 0);
    printf("handled %d\n", (int)signals_seen);
}

// program: timers
static void run_timers(void) {
    sigset_t set;
    timer_t timer;
    sigemptyset(&set);
    sigaddset(&set, SIGALRM);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0);
    alarm(100);
    printf("alarm was pending %d\n", alarm(0) > 0);
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 5000}}, NULL) == 0);
    printf("setitimer %d\n", sigtimedwait(&set, NULL, &(struct timespec){5, 0}));
    CHECK(timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 5000000}}, NULL) == 0);
    printf("timer_settime %d\n", sigtimedwait(&set, NULL, &(struct timespec){5, 0}));
    CHECK(timer_delete(timer) == 0);
}

// program: usage-and-stack-limit
static void run_usage_and_stack_limit(void) {
    struct rusage usage;
    struct rlimit wanted, granted;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && clock() != (clock_t)-1);
    printf("uses memory %d\n", usage.ru_maxrss > 0);
    CHECK(getrlimit(RLIMIT_STACK, &wanted) == 0);
    wanted.rlim_cur = wanted.rlim_max;
    CHECK(setrlimit(RLIMIT_STACK, &wanted) == 0 && getrlimit(RLIMIT_STACK, &granted) == 0);
    printf("raised to the hard limit %d\n", granted.rlim_cur == wanted.rlim_max);
}

// program: own-settings
static void run_own_settings(void) {
    cpu_set_t cores;
    struct rlimit files;
    CHECK(sched_getaffinity(0, sizeof cores, &cores) == 0);
    printf("pinned %d\n", pthread_setaffinity_np(pthread_self(), sizeof cores, &cores));
    printf("policy %d\n", pthread_setschedparam(pthread_self(), SCHED_OTHER, &(struct sched_param){0}));
    printf("limits %d\n", prlimit(getpid(), RLIMIT_NOFILE, NULL, &files));
    printf("zeros %d\n", open("/dev/zero", O_RDWR) >= 0);
}

// program: odd-names
static void run_odd_names(void) {
    const char *moves[][2] = {{"file/", "a"}, {"file", "b/"}, {"folder/.", "c"}, {"folder/", "d/"}};
    CHECK(close(create("file")) == 0 && mkdir("folder", 0700) == 0);
    for (int i = 0; i < 4; i++) printf("%d\n", rename(moves[i][0], moves[i][1]) ? errno : 0);
}

// program: time-zone
static void run_time_zone(void) {
    const char *zones[] = {"UTC", "America/New_York", "Asia/Kolkata"};
    for (int i = 0; i < 3; i++) {
        char text[64];
        CHECK(setenv("TZ", zones[i], 1) == 0);
        struct tm *local = localtime(&(time_t){1000000000});
        CHECK(local && strftime(text, sizeof text, "%F %T %Z %z", local) > 0);
        puts(text);
    }
}

// program: locale-and-iconv
static void run_locale_and_iconv(void) {
    char input[] = "caf\xc3\xa9 \xe2\x82\xac", output[16], *from = input, *to = output;
    size_t left = strlen(input), room = sizeof output;
    CHECK(setlocale(LC_ALL, "C.UTF-8"));
    printf("%zu bytes, %zu characters\n", left, mbstowcs(NULL, input, 0));
    // This character set is not built into glibc, which has to load a module for it.
    iconv_t converter = iconv_open("ISO-8859-15", "UTF-8");
    CHECK(converter != (iconv_t)-1 && iconv(converter, &from, &left, &to, &room) == 0);
    for (char *byte = output; byte < to; byte++) printf("%02x", (unsigned char)*byte);
    putchar('\n');
    CHECK(iconv_close(converter) == 0);
}

// program: start-process
static void run_start_process(void) {
    pid_t child;
    int status;
    char *arguments[] = {"/bin/true", NULL};
    CHECK((errno = posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ)) == 0);
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    printf("exit code %d\n", WEXITSTATUS(status));
    CHECK(WEXITSTATUS(status) == 0);
}

static const struct {
    const char *name;
    void (*run)(void);
} programs[] = {
    {"tmpfile", run_tmpfile},
    {"mkstemp", run_mkstemp},
    {"slash-tmp", run_slash_tmp},
    {"permissions", run_permissions},
    {"file-times", run_file_times},
    {"truncate-and-allocate", run_truncate_and_allocate},
    {"file-locks", run_file_locks},
    {"fifo", run_fifo},
    {"poll-select-epoll", run_poll_select_epoll},
    {"socket-pairs", run_socket_pairs},
    {"mmap", run_mmap},
    {"named-semaphore", run_named_semaphore},
    {"threads-and-semaphore", run_threads_and_semaphore},
    {"signals-to-itself", run_signals_to_itself},
    {"timers", run_timers},
    {"usage-and-stack-limit", run_usage_and_stack_limit},
    {"own-settings", run_own_settings},
    {"odd-names", run_odd_names},
    {"time-zone", run_time_zone},
    {"locale-and-iconv", run_locale_and_iconv},
    {"start-process", run_start_process},
};

int main(void) {
    char name[64];
    CHECK(scanf("%63s", name) == 1);
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        if (strcmp(name, programs[i].name) == 0) {
            programs[i].run();
            CHECK(fflush(stdout) == 0);
            return 0;
        }
    }
    fprintf(stderr, "no program named %s\n", name);
    return 1;
}
