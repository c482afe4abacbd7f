// The stand-in's program: loads the libraries from where the runtime would, forks, and runs.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <dlfcn.h>
#include <filesystem>
#include <string>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#include "plan.h"

namespace
{

namespace fs = std::filesystem;

Plan plan;

[[noreturn]] void die(const char *cause)
{
    fprintf(stderr, "standin: %s\n", cause);
    _exit(2);
}

// One write for a line, so that the devices' lines don't mix.
void print_event(const char *event)
{
    printf("%s %d\n", event, getpid());
    fflush(stdout);
}

void announce(const char *event)
{
    if (!plan.quiet)
        print_event(event);
}

void pause_until_told(const char *event)
{
    print_event(event);
    char byte = 0;
    while (byte != '\n')
        if (read(STDIN_FILENO, &byte, 1) <= 0)
            pause();
}

bool is_simulator()
{
    return strstr(plan.platform, "sim") != nullptr;
}

fs::path built_library(const std::string &name)
{
    return fs::read_symlink("/proc/self/exe").parent_path() / (name + ".so");
}

void install(const fs::path &from, const fs::path &to)
{
    fs::create_directories(to.parent_path());
    fs::remove(to);
    fs::copy_file(from, to);
}

const void *load(const fs::path &path, const char *symbol)
{
    void *library = dlopen(path.c_str(), RTLD_NOW);
    const void *address = library != nullptr ? dlsym(library, symbol) : nullptr;
    if (address == nullptr)
        die(dlerror());
    return address;
}

fs::path runtime_path()
{
    return fs::absolute(plan.directory) / "lib" / (plan.platform[1] == '5' ? "a5" : "a2a3") /
           (is_simulator() ? "sim" : "onboard") / "tensormap_and_ringbuffer/libhost_runtime.so";
}

void install_runtime()
{
    const std::string name =
        (is_simulator() ? "simulator" : "hardware") + std::to_string(plan.generation);
    install(plan.library != nullptr ? plan.library : built_library(name), runtime_path());
}

class Runner
{
  public:
    explicit Runner(int device)
        : calls(static_cast<const RuntimeCalls *>(load(runtime_path(), "standin_runtime")))
    {
        const fs::path directory = plan.directory;
        const std::string number = std::to_string(device);
        prefix = plan.prefix != nullptr ? plan.prefix : directory / ("rank" + number);
        setup = {&plan, device, prefix.c_str(), nullptr, nullptr, announce, pause_until_told};
        if (is_simulator() && !plan.no_device_library) {
            device_library = fs::absolute(directory) / ("aicpu_sim_" + number);
            install(plan.device_library != nullptr ? plan.device_library : built_library("device"),
                    device_library);
            setup.device_library = device_library.c_str();
            setup.device_calls =
                static_cast<const DeviceCalls *>(load(device_library, "standin_device"));
        }
        if (!plan.no_file)
            fs::create_directories(prefix / "scope_stats");
        runner = calls->create(&setup);
    }
    Runner(const Runner &) = delete;
    Runner &operator=(const Runner &) = delete;
    ~Runner()
    {
        calls->destroy(runner);
    }
    int run()
    {
        return calls->run(runner);
    }

  private:
    const RuntimeCalls *calls;
    fs::path prefix;
    fs::path device_library;
    RunnerSetup setup{};
    void *runner = nullptr;
};

void hold_ballast(uint64_t mebibytes)
{
    static std::vector<std::vector<char>> ballast;
    const uint64_t each = 64;
    for (uint64_t held = 0; held < mebibytes; held += each)
        ballast.emplace_back(each << 20, 1);
}

int drive_device(int first_device)
{
    // Under Yama, a monitor that is not our ancestor needs this to read us.
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    // Half on either side, so that the runner is at neither end of the address space.
    hold_ballast(plan.ballast_mib / 2);
    std::deque<Runner> runners;
    for (uint64_t i = 0; i < plan.runners; i++)
        runners.emplace_back(first_device + static_cast<int>(i));
    hold_ballast(plan.ballast_mib / 2);

    (plan.wait ? pause_until_told : announce)("ready");
    int result = 0;
    for (uint64_t run = 0; result == 0 && (plan.runs == 0 || run < plan.runs); run++) {
        result = runners[run % runners.size()].run();
        if (plan.step)
            pause_until_told("idle");
        if (plan.gap_ms != 0)
            std::this_thread::sleep_for(std::chrono::milliseconds(plan.gap_ms));
    }
    (plan.hold ? pause_until_told : announce)("done");
    return result == 0 ? 0 : 1;
}

// Returns the pipe that is the child's standard input.
int fork_device(int device)
{
    int input[2];
    const pid_t parent = getpid();
    const pid_t child = pipe(input) == 0 ? fork() : -1;
    if (child < 0)
        die("cannot fork");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setpgid(0, 0);
        dup2(input[0], STDIN_FILENO);
        _exit(getppid() == parent ? drive_device(device) : 2);
    }
    close(input[0]);
    return input[1];
}

void relay_input(const std::vector<int> &pipes)
{
    char byte = 0;
    while (read(STDIN_FILENO, &byte, 1) == 1)
        for (const int child : pipes)
            if (write(child, &byte, 1) != 1)
                continue;
}

int drive_children()
{
    std::deque<Runner> inherited;
    if (plan.inherit)
        inherited.emplace_back(static_cast<int>(plan.devices * plan.runners));
    std::vector<int> pipes;
    for (uint64_t i = 0; i < plan.devices; i++)
        pipes.push_back(fork_device(static_cast<int>(i * plan.runners)));
    signal(SIGPIPE, SIG_IGN);
    std::thread(relay_input, pipes).detach();

    int result = 0;
    for (int status = 0; wait(&status) > 0;)
        if (status != 0)
            result = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
    return result;
}

} // namespace

int main(int argc, char **argv)
try {
    plan = plan_from_arguments(argc, argv);
    install_runtime();
    return plan.devices == 0 ? drive_device(0) : drive_children();
} catch (const std::exception &error) {
    die(error.what());
}
