// Ordinary uses of the C++ library, which must print the same in and out of a sandbox.
// The first line of stdin names the program; the second holds two numbers.

#include <execinfo.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <latch>
#include <locale>
#include <random>
#include <thread>
#include <vector>

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using std::cout;

#define CHECK(condition) check(static_cast<bool>(condition), #condition, __LINE__)

static void check(bool holds, const char *condition, int line) {
    if (holds) return;
    std::fprintf(stderr, "line %d: %s: %s\n", line, condition, std::strerror(errno));
    std::exit(1);
}

static int read_sum(std::istream &input) {
    int a = 0, b = 0;
    CHECK(input >> a >> b);
    return a + b;
}

static void store(const fs::path &path) {
    std::ofstream file(path);
    CHECK(file << read_sum(std::cin) << " 100" << std::endl);
}

static int load(const fs::path &path) {
    std::ifstream file(path);
    return read_sum(file);
}

static void round_trip_in(const fs::path &folder) {
    fs::path path = folder / ("stdlib-cpp-" + std::to_string(std::random_device{}()));
    store(path);
    cout << "read back " << load(path) << '\n';
    cout << "removed " << fs::remove(path) << '\n';
}

// program: temp-directory-path
static void run_temp_directory_path() {
    round_trip_in(fs::temp_directory_path());
}

// program: slash-tmp
static void run_slash_tmp() {
    round_trip_in("/tmp");
}

// program: copy-tree
static void run_copy_tree() {
    fs::create_directories("source/a/b");
    store("source/a/b/data");
    fs::create_symlink("a/b/data", "source/link");
    fs::copy("source", "target", fs::copy_options::recursive | fs::copy_options::copy_symlinks);
    std::vector<std::string> names;
    for (auto &entry : fs::recursive_directory_iterator("target")) {
        names.push_back(entry.path().filename());
    }
    std::sort(names.begin(), names.end());
    for (auto &name : names) cout << name << ' ';
    cout << load("target/link") << '\n';
    cout << "removed " << fs::remove_all("target") << '\n';
}

// program: rename-and-link
static void run_rename_and_link() {
    fs::create_directories("a/inner");
    fs::create_directory("b");
    store("a/inner/first");
    fs::rename("a/inner", "b/inner");
    fs::create_hard_link("b/inner/first", "a/second");
    fs::create_directory_symlink("b/inner", "shortcut");
    cout << "links " << fs::hard_link_count("a/second") << '\n';
    cout << "same file " << fs::equivalent(fs::canonical("shortcut/first"), "a/second") << '\n';
}

// program: file-status
static void run_file_status() {
    store("data");
    fs::resize_file("data", 5000);
    fs::permissions("data", fs::perms::owner_all | fs::perms::group_read);
    auto earlier = std::chrono::floor<std::chrono::seconds>(fs::last_write_time("data")) - 24h;
    fs::last_write_time("data", earlier);
    cout << "size " << fs::file_size("data") << '\n';
    cout << "time set " << (fs::last_write_time("data") == earlier) << '\n';
    cout << "has capacity " << (fs::space(".").capacity > 0) << '\n';
    cout << "mode " << std::oct << static_cast<int>(fs::status("data").permissions()) << '\n';
}

// program: freopen
static void run_freopen() {
    store("input.txt");
    CHECK(std::freopen("input.txt", "r", stdin));
    CHECK(std::freopen("/dev/null", "w", stderr));
    CHECK(std::cerr << "debug output\n");
    cout << "sum " << read_sum(std::cin) << '\n';
}

// program: stdio-by-path
static void run_stdio_by_path() {
    // A file reopens at its start and a pipe does not, so only the last line is common to both.
    std::ifstream input("/dev/stdin");
    std::string last;
    for (std::string line; std::getline(input, line);) last = line;
    CHECK(!last.empty());
    std::ofstream output("/dev/stdout", std::ios::app);
    CHECK(output << "last line " << last << std::endl);
}

// program: async
static void run_async() {
    std::promise<int> promise;
    auto input = promise.get_future();
    auto doubled = std::async(std::launch::async, [&] { return 2 * input.get(); });
    cout << "waiting " << (doubled.wait_for(5ms) == std::future_status::timeout) << '\n';
    promise.set_value(read_sum(std::cin));
    cout << "doubled " << doubled.get() << '\n';
}

// program: hundred-threads
static void run_hundred_threads() {
    std::latch started(100);
    std::atomic<int> total = 0;
    std::vector<std::thread> threads;
    for (int n = 0; n < 100; n++) {
        threads.emplace_back([&, n] {
            started.arrive_and_wait();
            total += n;
        });
    }
    for (auto &thread : threads) thread.join();
    cout << "total " << total << '\n';
    cout << "has a processor " << (std::thread::hardware_concurrency() >= 1) << '\n';
}

// program: clocks
static void run_clocks() {
    auto start = std::chrono::steady_clock::now();
    std::this_thread::sleep_for(10ms);
    std::this_thread::yield();
    cout << "slept " << (std::chrono::steady_clock::now() - start >= 10ms) << '\n';
    auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
    cout << "after 2001 " << (since_epoch > 280000h) << '\n';
    cout << "used the processor " << (std::clock() >= 0) << '\n';
}

// program: random-device
static void run_random_device() {
    for (const char *source : {"default", "/dev/urandom", "/dev/random"}) {
        std::random_device device(source);
        unsigned bits = 0;
        for (int i = 0; i < 8; i++) bits |= device();
        cout << "random " << (bits != 0) << '\n';
    }
    cout << "seeded " << std::mt19937(read_sum(std::cin))() << '\n';
}

// program: locale
static void run_locale() {
    std::locale utf8("C.UTF-8");
    cout << "upper case " << static_cast<int>(std::toupper(L'\u00e9', utf8)) << '\n';
    std::wofstream file;
    file.imbue(utf8);
    file.open("text");
    CHECK(file << L"\u00e9\u20ac" << std::flush);
    cout << "bytes " << fs::file_size("text") << '\n';
}

static int depth(int n) {
    volatile int frame[16] = {1};
    if (n == 0) return 0;
    int below = depth(n - 1);
    return below + frame[0];
}

// program: deep-recursion
static void run_deep_recursion() {
    // The recursion needs more than the usual 8 MiB of stack.
    rlimit limit;
    CHECK(getrlimit(RLIMIT_STACK, &limit) == 0);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, 64 << 20);
    CHECK(setrlimit(RLIMIT_STACK, &limit) == 0);
    cout << "depth " << depth(150000) << '\n';
}

// program: exceptions-and-backtrace
static void run_exceptions_and_backtrace() {
    try {
        cout << fs::file_size("missing");
    } catch (const fs::filesystem_error &error) {
        cout << "missing " << (error.code() == std::errc::no_such_file_or_directory) << '\n';
    }
    void *frames[16];
    cout << "has frames " << (backtrace(frames, 16) > 1) << '\n';
}

// program: broken-pipe
static void run_broken_pipe() {
    static volatile std::sig_atomic_t seen;
    int ends[2];
    CHECK(std::signal(SIGPIPE, [](int number) { seen = number; }) != SIG_ERR);
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0);
    CHECK(write(ends[1], "x", 1) < 0 && errno == EPIPE);
    cout << "signal " << seen << '\n';
}

// program: start-process
static void run_start_process() {
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        execl("/bin/true", "true", nullptr);
        _exit(127);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    cout << "exit code " << WEXITSTATUS(status) << '\n';
    CHECK(WEXITSTATUS(status) == 0);
}

static const std::pair<const char *, void (*)()> programs[] = {
    {"temp-directory-path", run_temp_directory_path},
    {"slash-tmp", run_slash_tmp},
    {"copy-tree", run_copy_tree},
    {"rename-and-link", run_rename_and_link},
    {"file-status", run_file_status},
    {"freopen", run_freopen},
    {"stdio-by-path", run_stdio_by_path},
    {"async", run_async},
    {"hundred-threads", run_hundred_threads},
    {"clocks", run_clocks},
    {"random-device", run_random_device},
    {"locale", run_locale},
    {"deep-recursion", run_deep_recursion},
    {"exceptions-and-backtrace", run_exceptions_and_backtrace},
    {"broken-pipe", run_broken_pipe},
    {"start-process", run_start_process},
};

int main() {
    // No buffer, so that a program can still reach the second line through /dev/stdin.
    std::setvbuf(stdin, nullptr, _IONBF, 0);
    std::string wanted;
    CHECK(std::getline(std::cin, wanted));
    cout << std::boolalpha;
    for (auto [name, run] : programs) {
        if (wanted == name) {
            run();
            CHECK(cout.flush());
            return 0;
        }
    }
    std::cerr << "no program named " << wanted << '\n';
    return 1;
}
