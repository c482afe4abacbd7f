#include "model/diagnosis/error_text.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "model/event/error_code.h"
#include "model/run/source.h"

#define SUMMARY(verdict, ...) ((verdict)->summary = memory_format(__VA_ARGS__))
#define NEXT(verdict, ...) string_list_add(&(verdict)->next, __VA_ARGS__)
#define CANDIDATE(verdict, ...) string_list_add(&(verdict)->candidates, __VA_ARGS__)

enum {
    QUOTED_IN_SUMMARY = 110
};

/* How much of a line to quote in a summary, cut between words. */
static int brief_length(const char *text)
{
    size_t length = strlen(text);
    if (length > QUOTED_IN_SUMMARY)
        for (length = QUOTED_IN_SUMMARY; length > 0 && text[length] != ' ';)
            length--;
    return (int)length;
}

#define BRIEF(entry) brief_length((entry)->text), (entry)->text

static struct label sender_number(const struct run *run, enum log_field field, int64_t of_source,
                                  const char *otherwise)
{
    int64_t number = of_source;
    ARRAY_EACH (group, &run->log_groups)
        number = figure_or(number, (*group)->agreed[field]);
    return figure_known(number) ? label_of("%" PRId64, number) : label_of("%s", otherwise);
}

void error_text_suggest_log(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct run *const run = inputs->snapshot->run;
    const struct source_info *const info = &run->source->info;
    if (run->log_groups.count == 0 && !run->log_only)
        NEXT(verdict, "Add the job's output with --log FILE: it names the cause.");
    else if (!inputs->entries[LOG_STATUS])
        NEXT(verdict,
             "Look for orch_error_code= in the job's whole output. With scope stats on, "
             "newer builds write it to host.PID.log instead: in the output folder, or under "
             "/tmp/simpler-host-logs-* while the job lives.");
    if (inputs->errors.has_device_log || (info->platform && strstr(info->platform, "sim")))
        return;
    NEXT(verdict,
         "On hardware the device's log names the cause. Add it with --log "
         "~/ascend/log/debug/device-%s/device-%s_*.log, or name that folder; "
         "ASCEND_PROCESS_LOG_PATH moves it. " LOG_LEVEL_ADVICE,
         sender_number(run, FIELD_DEVICE, info->device, "N").text,
         sender_number(run, FIELD_PID, info->pid, "PID").text);
}

static struct label size_asked(const struct log_entry *memory)
{
    const int64_t size = memory ? memory->fields[FIELD_SIZE] : UNKNOWN;
    return figure_known(size) ? label_of(" for %s", format_size(size).text) : label_of("%s", "");
}

static void describe_rings_unplaced(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    SUMMARY(verdict, "out of device memory%s: the rings are too large",
            size_asked(inputs->entries[LOG_OUT_OF_MEMORY]).text);
    NEXT(verdict, "Make the rings smaller. Give each size as a list of four, so that only the ring "
                  "that needs it is large.");
}

static void describe_latched_code(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct code_info info = runtime_code_info(verdict->code);
    const struct log_entry *const line =
        inputs->entries[LOG_FATAL] ? inputs->entries[LOG_FATAL] : inputs->entries[LOG_CODE_DETAIL];
    if (info.meaning)
        SUMMARY(verdict, "%s (code %" PRId64 ")", info.meaning, info.code);
    else if (line)
        SUMMARY(verdict, "the runtime failed with code %" PRId64 ": %.*s", info.code, BRIEF(line));
    else
        SUMMARY(verdict, "the runtime failed with code %" PRId64, info.code);
    NEXT(verdict, "%s",
         info.next
             ? info.next
             : "scopetop does not know this code. The runtime's own lines about it are in the "
               "evidence.");
    if (!line)
        error_text_suggest_log(verdict, inputs);
}

static void describe_host_error(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct log_entry *const first = inputs->errors.first;
    const struct label code =
        verdict->code ? label_of(" (code %" PRId64 ")", verdict->code) : label_of("%s", "");
    const struct code_info info = host_code_info(-verdict->code);
    if (first) {
        SUMMARY(verdict, "%.*s%s", BRIEF(first), code.text);
        NEXT(verdict, "%s",
             info.next ? info.next
                       : "Start with the first error in the evidence: it says what went wrong.");
    } else if (inputs->errors.exception && verdict->code == 0) {
        SUMMARY(verdict, "%.*s", BRIEF(inputs->errors.exception));
        NEXT(verdict, "Correct what this exception names.");
    } else if (inputs->entries[LOG_DEVICE_REFUSED]) {
        SUMMARY(verdict, "an earlier failure left the device unusable%s", code.text);
        NEXT(verdict, "Find the first failure on this device, earlier in the job's output. Then "
                      "start a new process.");
    } else {
        SUMMARY(verdict, "the run failed%s, and %s", code.text,
                inputs->snapshot->run->log_groups.count > 0 ? "the log doesn't show why"
                                                            : "the records don't show why");
        if (verdict->code == -CODE_HOST_FAILED)
            CANDIDATE(verdict, "scope-too-large: only if the log also has orch_error_code=1, or "
                               "Scope Deadlock");
        if (verdict->code < -CODE_FIRST_OF_HOST && info.next)
            NEXT(verdict, "%s", info.next);
        if (verdict->code <= -CODE_FIRST_OF_HOST)
            NEXT(verdict, "The cause is in the runtime's error line before this code: in the job's "
                          "output, or with scope stats on in host.PID.log.");
        else
            error_text_suggest_log(verdict, inputs);
    }
}

static void describe_runtime_error(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    if (inputs->entries[LOG_RINGS_UNPLACED])
        describe_rings_unplaced(verdict, inputs);
    else if (verdict->code > 0)
        describe_latched_code(verdict, inputs);
    else
        describe_host_error(verdict, inputs);
}

static void describe_out_of_memory(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct label size = size_asked(inputs->entries[LOG_OUT_OF_MEMORY]);
    const struct log_entry *const tensor = inputs->entries[LOG_TENSOR_UNPLACED];
    const char *const which = tensor ? strstr(tensor->text, "tensor") : NULL;
    if (which)
        SUMMARY(verdict, "out of device memory%s, for argument %s", size.text, which);
    else
        SUMMARY(verdict, "out of device memory%s; the log doesn't say what for", size.text);
    NEXT(verdict, "See with npu-smi info whether another process holds memory on this device.");
    NEXT(verdict, "%s",
         which ? "Pass smaller tensors, or free device tensors that the job no longer needs."
               : "The runtime's next line says what the memory was for. If it is the static arena "
                 "or the GM heap, make the rings smaller.");
}

static void describe_comm_error(struct verdict *verdict, const struct log_entry *error)
{
    const char *const waited_for = strstr(error->text, "waiting for rank");
    SUMMARY(verdict, "communication failed: %.*s", BRIEF(error));
    if (strstr(error->text, "rootinfo") && strstr(error->text, "Timeout"))
        NEXT(verdict, "Look at rank 0, which writes the root information: it failed, started late, "
                      "or was given another path for it.");
    else if (waited_for)
        NEXT(verdict, "Look at %s: it never arrived.", waited_for + strlen("waiting for "));
    else if (strcasestr(error->text, "import"))
        NEXT(verdict,
             "The driver would not map a peer's window. As the first error, that has meant "
             "that this host can't share device memory this way: check the driver's version "
             "and peer access, or try another host.");
    else
        NEXT(verdict, "Compare the ranks' logs, and start with the earliest error: the others may "
                      "only have waited for that rank.");
}

static void describe_hidden_cause(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct code_info info = driver_code_info(verdict->driver_code);
    const struct log_entry *const first = inputs->errors.first;
    if (first && first->kind == LOG_ERROR) {
        SUMMARY(verdict, "%.*s; then driver error %" PRId64, BRIEF(first), info.code);
        NEXT(verdict, "Start with the first error in the evidence.");
    } else if (info.meaning) {
        SUMMARY(verdict, "%s (%" PRId64 "); the cause is not shown", info.meaning, info.code);
    } else {
        SUMMARY(verdict, "the device stopped the run; the cause is not shown");
    }
    error_text_suggest_log(verdict, inputs);
    if (info.next)
        NEXT(verdict, "%s", info.next);
    if (verdict->resize != RESIZE_MAYBE)
        return;
    NEXT(verdict, "Don't resize on this alone: it neither shows a full ring nor rules one out.");
    CANDIDATE(verdict, "kernel-stalled: a kernel hung or faulted");
    CANDIDATE(verdict, "a full ring: scope-too-large, pinned-by-open-scope or reclaim-stalled");
}

static void describe_failed_call(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct log_errors *const errors = &inputs->errors;
    const struct code_info info = driver_code_info(verdict->driver_code);
    const struct log_entry *const line =
        errors->first_call ? errors->first_call : errors->exception;
    const char *const meaning = info.role == CODE_HIDES_CAUSE ? "the device failed during start-up"
                                : info.meaning && info.code != CODE_OUT_OF_MEMORY
                                    ? info.meaning
                                    : "a call to the driver failed";
    if (line)
        SUMMARY(verdict, "%s: %.*s", meaning, BRIEF(line));
    else
        SUMMARY(verdict, "%s (%" PRId64 ")", meaning, info.code);

    if (info.role == CODE_HIDES_CAUSE)
        NEXT(verdict, "No task had run yet, so look at the device and not at the program: check it "
                      "with npu-smi info, and run again on another one.");
    else if (info.next)
        NEXT(verdict, "%s", info.next);
    else if (info.role == CODE_FOLLOWS || info.code == CODE_OUT_OF_MEMORY)
        NEXT(verdict, "A device that has already failed gives this code too. Look for an earlier "
                      "error on it, perhaps of another process, and check it with npu-smi info.");
    NEXT(verdict, "The driver's own log says more: ~/ascend/log/debug/plog/plog-%s_*.log.",
         sender_number(inputs->snapshot->run, FIELD_PID, inputs->snapshot->run->source->info.pid,
                       "PID")
             .text);
}

static void describe_driver_error(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct log_entry *const call = inputs->errors.first_call;
    const struct log_entry *const exception = inputs->errors.exception;
    if (call ? call->kind == LOG_OUT_OF_MEMORY : inputs->entries[LOG_TENSOR_UNPLACED] != NULL)
        describe_out_of_memory(verdict, inputs);
    else if (call && call->kind == LOG_COMM_ERROR)
        describe_comm_error(verdict, call);
    else if (!call && exception && verdict->driver_code == 0)
        describe_comm_error(verdict, exception);
    else if (verdict->confidence == CONFIDENCE_UNKNOWN)
        describe_hidden_cause(verdict, inputs);
    else
        describe_failed_call(verdict, inputs);
}

static void describe_graph_too_large(struct verdict *verdict)
{
    const enum resource resource = verdict->pool.resource;
    const char *const what = resource == RESOURCE_TASK_WINDOW ? "task slots"
                             : resource == RESOURCE_HEAP      ? "heap"
                             : resource == RESOURCE_TENSORMAP ? "tensormap entries"
                                                              : "room";
    if (resource == RESOURCE_DEP_POOL)
        SUMMARY(verdict, "a task has more producers than host_build_graph's limit of %" PRId64,
                figure_or(verdict->size, 128));
    else if (figure_known(verdict->size) && resource != RESOURCE_NONE)
        SUMMARY(verdict, "the graph needs more %s than the %s that it has", what,
                resource_format(resource, verdict->size).text);
    else
        SUMMARY(verdict, "the graph needs more %s than it has", what);

    if (resource == RESOURCE_TASK_WINDOW)
        NEXT(verdict, "Raise ring_task_window above the number of tasks in the whole graph.");
    else if (resource == RESOURCE_HEAP)
        NEXT(verdict, "Raise ring_heap above the sum of all the graph's outputs. The newest builds "
                      "have no such setting: there, pass large outputs in as external tensors.");
    else if (resource == RESOURCE_DEP_POOL)
        NEXT(verdict, "Gather the producers in stages. No setting helps.");
    else if (resource == RESOURCE_TENSORMAP)
        NEXT(verdict,
             "No ring size helps: the tensormap's size is fixed when the runtime is built.");
    else
        NEXT(verdict, "%s", runtime_code_info(CODE_SUBMIT_CAPACITY).next);
    if (resource != RESOURCE_DEP_POOL)
        NEXT(verdict,
             "Or split the graph over several runs. host_build_graph reclaims nothing while "
             "it builds, so smaller scopes don't help.");
}

static void describe_killed(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    const struct log_entry *const death = inputs->entries[LOG_PROCESS_DIED];
    const struct command_end seen = inputs->snapshot->run->status.exit;
    const int64_t signal = death ? death->fields[FIELD_SIGNAL] : seen.signal;
    const int64_t status = death ? death->fields[FIELD_EXIT_STATUS] : seen.status;
    const int64_t pid = figure_or(death ? death->fields[FIELD_PID] : UNKNOWN,
                                  inputs->snapshot->run->source->info.pid);
    const struct label who =
        figure_known(pid) ? label_of("process %" PRId64, pid) : label_of("the process");
    if (figure_known(signal))
        SUMMARY(verdict, "%s died of %s during the run", who.text, signal_label(signal).text);
    else if (figure_known(status))
        SUMMARY(verdict, "%s exited with status %" PRId64 " during the run", who.text, status);
    else
        SUMMARY(verdict, "%s ended during the run, and logged no error", who.text);

    if (signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS || signal == SIGILL ||
        signal == SIGFPE)
        NEXT(verdict,
             "It crashed. Run again with ulimit -c unlimited and PYTHONFAULTHANDLER=1, and "
             "read the stack. On a simulator, a kernel's bad address ends like this too.");
    else if (figure_known(status))
        NEXT(verdict, "Read that process's last lines in the job's output.");
    else
        NEXT(verdict, "Find who stopped it: a queue's time limit, another rank's launcher, or the "
                      "kernel for lack of memory, which dmesg would show.");
    if (!figure_known(signal) && !figure_known(status))
        NEXT(
            verdict,
            "Or it crashed: its exit status would say, and scopetop record -- COMMAND keeps that.");
}

bool error_text_write(struct verdict *verdict, const struct verdict_inputs *inputs)
{
    if (verdict->kind == VERDICT_RUNTIME_ERROR)
        describe_runtime_error(verdict, inputs);
    else if (verdict->kind == VERDICT_DRIVER_ERROR)
        describe_driver_error(verdict, inputs);
    else if (verdict->kind == VERDICT_GRAPH_TOO_LARGE)
        describe_graph_too_large(verdict);
    else if (verdict->kind == VERDICT_KILLED)
        describe_killed(verdict, inputs);
    return verdict->summary != NULL;
}
