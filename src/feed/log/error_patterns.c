/* The messages about failed calls: the driver's, the communicator's, and the caller's exceptions.
 */
#include <ctype.h>
#include <signal.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "feed/log/pattern.h"
#include "model/event/error_code.h"

static bool has_any(const char *text, const char *const *phrases)
{
    for (; *phrases; phrases++)
        if (strstr(text, *phrases))
            return true;
    return false;
}

static bool starts_with_any(const char *text, const char *const *phrases)
{
    for (; *phrases; phrases++)
        if (text_starts_with(text, *phrases))
            return true;
    return false;
}

#define ANY(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* rtMalloc, aclrtSetDevice, halMemCtl, HcclBarrier. */
static bool is_driver_call(const char *name)
{
    static const char *const FAMILIES[] = {"aclrt", "Aclrt", "acl",  "rts",
                                           "rt",    "hal",   "Hccl", "drv"};
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        if (text_starts_with(name, FAMILIES[i]) &&
            isupper((unsigned char)name[strlen(FAMILIES[i])]))
            return true;
    return false;
}

static bool names_driver_call(const char *text)
{
    for (const char *at = text; *at; at++)
        if ((at == text || !is_name_byte(at[-1])) && is_driver_call(at))
            return true;
    return false;
}

/* The number that a call is said to have returned, if it is one of the driver's or `any` is set. */
static int64_t returned_code(const char *text, bool any)
{
    static const char *const LABELS[] = {"failed:", "->",    "rc=",  "ret=",     "result =",
                                         "code is", "code:", "code", "inalize:", "unusable:"};
    for (size_t i = 0; i < COUNT_OF(LABELS); i++) {
        for (const char *at = text; (at = strstr(at, LABELS[i]));) {
            at += strlen(LABELS[i]);
            const int64_t code = message_read_number(&at);
            if (code_is_of_driver(code) || (any && code > 0))
                return code;
        }
    }
    return UNKNOWN;
}

static void read_device(const struct match *match, struct log_entry *entry)
{
    static const char *const LABELS[] = {"device_id=", "SetDevice(", "ResetDeviceForce(", "devid="};
    for (size_t i = 0; i < COUNT_OF(LABELS); i++)
        entry->fields[FIELD_DEVICE] =
            figure_or(entry->fields[FIELD_DEVICE], message_number_after(match->whole, LABELS[i]));
}

/* A warning that a call failed says that the runtime has another way, or will try again. */
static bool is_error(const struct match *match)
{
    return match->prefix.is_error ||
           (!match->prefix.has_level && !strstr(match->prefix.body, "retrying"));
}

static bool quote_whole(const struct match *match, struct log_entry *entry)
{
    entry->text = match->prefix.body;
    read_device(match, entry);
    return is_error(match);
}

static bool read_failed_call(const struct match *match, struct log_entry *entry)
{
    const bool counts = quote_whole(match, entry);
    const char *const text = entry->text;
    const bool of_driver = names_driver_call(text);
    const int64_t code = entry->fields[FIELD_DRIVER_CODE] = returned_code(text, of_driver);
    if (has_any(text, ANY("Bootstrap", "device_register", "warmup")))
        entry->fields[FIELD_STAGE] = STAGE_SETUP;
    else if (has_any(text, ANY("ynchronize", "StreamQuery")) ||
             (match->prefix.logger == LOGGER_NONE &&
              driver_code_info(code).role == CODE_HIDES_CAUSE))
        entry->kind = LOG_WAIT_FAILED;
    /* With no prefix, a line that has neither a call nor a code that we know is the job's own. */
    return counts && figure_known(code) &&
           (of_driver || match->prefix.logger != LOGGER_NONE || driver_code_info(code).meaning);
}

static bool read_out_of_memory(const struct match *match, struct log_entry *entry)
{
    entry->fields[FIELD_DRIVER_CODE] = CODE_OUT_OF_MEMORY;
    return quote_whole(match, entry);
}

static bool read_stream_timeout(const struct match *match, struct log_entry *entry)
{
    entry->fields[FIELD_DRIVER_CODE] = CODE_STREAM_TIMEOUT;
    if (message_has(match->whole, "device_register"))
        entry->fields[FIELD_STAGE] = STAGE_SETUP;
    return quote_whole(match, entry);
}

/* The driver's own log has a code of its own for what the host sees as 507018. */
static bool read_aicpu_failure(const struct match *match, struct log_entry *entry)
{
    if (message_has(&match->body, "errorCode=0x2a"))
        entry->fields[FIELD_DRIVER_CODE] = CODE_AICPU_EXCEPTION;
    read_device(match, entry);
    return is_error(match);
}

static bool read_comm_error(const struct match *match, struct log_entry *entry)
{
    const char *const text = match->body.text;
    entry->fields[FIELD_DRIVER_CODE] = returned_code(text, false);
    return match->prefix.is_error ||
           (is_error(match) && has_any(text, ANY("failed", "Timeout", "timed out", "->")));
}

static bool read_core_fault(const struct match *match, struct log_entry *entry)
{
    if (message_has(&match->body, "timeout or trap"))
        entry->kind = LOG_CORE_TRAP;
    return true;
}

static bool read_cleanup(const struct match *match, struct log_entry *entry)
{
    const bool failed = quote_whole(match, entry);
    entry->fields[FIELD_DRIVER_CODE] = failed ? returned_code(entry->text, false) : UNKNOWN;
    return match->prefix.logger != LOGGER_NONE || names_driver_call(entry->text);
}

static bool read_drain(const struct match *match, struct log_entry *entry)
{
    quote_whole(match, entry);
    const int64_t code = message_number_after(match->whole, "AICore error");
    entry->fields[FIELD_DRIVER_CODE] = code_is_of_driver(code) ? code : UNKNOWN;
    return true;
}

/* The runtime's codes are negated. A positive result is passed on from the driver. */
static bool read_result(const char *after, struct log_entry *entry)
{
    after += strspn(after, " ");
    const bool negative = *after == '-';
    after += negative;
    const int64_t code = message_read_number(&after);
    entry->fields[negative ? FIELD_CODE : FIELD_DRIVER_CODE] = code;
    return code > 0 && !text_starts_with(after, "..."); /* pytest's summary cuts long lines */
}

static bool read_execution(const struct match *match, struct log_entry *entry)
{
    return quote_whole(match, entry) && read_result(message_find(&match->body, "rc=").after, entry);
}

static const char *word_before(const char *text, const char *at)
{
    while (at > text && at[-1] == ' ')
        at--;
    while (at > text && is_name_byte(at[-1]))
        at--;
    return at;
}

static bool read_exception(const struct match *match, struct log_entry *entry)
{
    const char *const text = match->whole->text;
    const char *const provisioning = strstr(text, "async-DMA");
    const char *const call = provisioning ? provisioning : word_before(text, entry->text);
    int64_t *const fields = entry->fields;
    if (!read_result(message_find(&match->body, "with code").after, entry))
        return false;

    const bool prepares = text_starts_with(call, "prepare_native_run");
    const bool runs =
        starts_with_any(call, ANY("run_prepared", "simpler_run", "run_runtime", "launch_runtime",
                                  "launch_native_run", "poll_native_run", "finalize_native_run"));
    const bool sets_up =
        provisioning || is_driver_call(call) ||
        starts_with_any(call, ANY("simpler_", "init_runtime", "prepare_callable", "comm_",
                                  "register_callable", "unregister_callable", "ensure_acl_ready"));
    /* A job may well print these of its own, so they count only in an exception. */
    const bool is_common = starts_with_any(call, ANY("run ", "copy_to ", "copy_from "));
    const bool raised =
        memmem(text, (size_t)(call - text), "RuntimeError", strlen("RuntimeError")) ||
        (call == text && figure_known(fields[FIELD_CODE]));
    entry->text = call;
    fields[FIELD_STAGE] = prepares                                 ? STAGE_PREPARE
                          : runs || text_starts_with(call, "run ") ? STAGE_RUN
                                                                   : STAGE_SETUP;
    fields[FIELD_LOGGER] = LOGGER_RUNTIME;
    return prepares || runs || sets_up || (is_common && raised) ||
           figure_known(fields[FIELD_EPOCH]) ||
           (code_is_of_driver(fields[FIELD_DRIVER_CODE]) &&
            (raised || driver_code_info(fields[FIELD_DRIVER_CODE]).meaning));
}

static bool read_comm_exception(const struct match *match, struct log_entry *entry)
{
    entry->text = message_find(&match->body, "comm_init").start - match->body.text + entry->text;
    entry->fields[FIELD_STAGE] = STAGE_SETUP;
    entry->fields[FIELD_LOGGER] = LOGGER_RUNTIME;
    return true;
}

/* The runtime's Python side checks the ring sizes itself, and logs nothing. */
static bool read_rejected_setting(const struct match *match, struct log_entry *entry)
{
    (void)match;
    entry->text += strlen("Error:") + strspn(entry->text + strlen("Error:"), " ");
    entry->fields[FIELD_STAGE] = STAGE_SETUP;
    entry->fields[FIELD_LOGGER] = LOGGER_RUNTIME;
    return true;
}

/* The driver's own reason for the call before. Its "Inner Error!" only heads the lines below. */
static bool read_driver_reason(const struct match *match, struct log_entry *entry)
{
    (void)entry;
    return !message_has(&match->body, "Inner Error!");
}

/* As Python's fault handler or a shell reports it. */
static bool read_crash(const struct match *match, struct log_entry *entry)
{
    static const struct {
        const char *words;
        int signal;
    } CRASHES[] = {{"Segmentation fault", SIGSEGV},
                   {"Aborted", SIGABRT},
                   {"Bus error", SIGBUS},
                   {"Illegal instruction", SIGILL},
                   {"Floating point exception", SIGFPE}};
    entry->text = match->whole->text;
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        if (strstr(entry->text, CRASHES[i].words))
            entry->fields[FIELD_SIGNAL] = CRASHES[i].signal;
    return figure_known(entry->fields[FIELD_SIGNAL]) && !match->prefix.has_level;
}

const struct pattern ERROR_PATTERNS[] = {
    // clang-format off
    {LOG_PROCESS_DIED, "child process pid=", "exited before", ")",
     {{"pid=", FIELD_PID}, {"signal=", FIELD_SIGNAL}, {"exit_status=", FIELD_EXIT_STATUS}}, NULL},
    {LOG_PROCESS_DIED, "Fatal Python error:", NULL, ":", {{0}}, read_crash},
    {LOG_PROCESS_DIED, "(core dumped)", NULL, ")", {{0}}, read_crash},
    {LOG_RUN_FAILED, "failed with code", "(run_id=", ")", {{"run_epoch=", FIELD_EPOCH}}, read_exception},
    {LOG_RUN_FAILED, "failed with code", NULL, NULL, {{0}}, read_exception},
    {LOG_RUN_FAILED, "RuntimeError: comm_init failed", NULL, "failed", {{0}}, read_comm_exception},
    {LOG_RUN_FAILED, "Error: RuntimeEnv:", NULL, "Env:", {{0}}, read_rejected_setting},
    {LOG_EXECUTION_FAILED, "runtime failed with rc=", NULL, "rc=", {{0}}, read_execution},
    {LOG_EXECUTION_FAILED, "execution failed with rc=", NULL, "rc=", {{0}}, read_execution},

    {LOG_DRAIN_FAILED, "bounded device drain failed", NULL, ":", {{0}}, read_drain},
    {LOG_DRAIN_FAILED, "Device unrecoverable after", NULL, "failed:", {{0}}, read_drain},
    {LOG_DEVICE_REFUSED, "marked unusable", "refusing", "refusing", {{0}}, quote_whole},
    {LOG_DEVICE_REFUSED, "runner is poisoned", NULL, "poisoned", {{0}}, quote_whole},
    {LOG_CLEANUP, "rtFree failed", NULL, ":", {{0}}, read_cleanup},
    {LOG_CLEANUP, "force_reset_device:", NULL, ":", {{0}}, read_cleanup},
    {LOG_CLEANUP, "failed during", "inalize", "inalize", {{0}}, read_cleanup},
    {LOG_CLEANUP, "stream teardown failed", NULL, ":", {{0}}, read_cleanup},
    {LOG_CLEANUP, "Fatal teardown:", NULL, ":", {{0}}, read_cleanup},

    {LOG_CORE_EXCEPTION, "errorStr:", NULL, ".", {{0}}, read_core_fault},
    {LOG_CORE_REPORT, "there is an", "core id is", "error code", {{"core id is", FIELD_CORE}}, NULL},
    {LOG_WAIT_FAILED, "Aicpu kernel execute failed", NULL, "errorCode=", {{0}}, read_aicpu_failure},
    {LOG_WAIT_FAILED, "tream sync timeout", "timeout_ms=", "device_id=", {{0}}, read_stream_timeout},
    {LOG_DRIVER_DETAIL, "ACL error detail:", NULL, " - ", {{"detail:", FIELD_DRIVER_CODE}}, NULL},
    {LOG_DRIVER_DETAIL, "ACL recent error message:", NULL, ":", {{0}}, read_driver_reason},
    {LOG_DRIVER_DETAIL, "RecentErrMsg:", NULL, ":", {{0}}, read_driver_reason},
    {LOG_COMM_ERROR, "[comm rank ", "rootinfo", "rootinfo", {{"rank", FIELD_RANK}}, read_comm_error},
    {LOG_COMM_ERROR, "[comm rank ", NULL, NULL, {{"rank", FIELD_RANK}}, read_comm_error},
    {LOG_OUT_OF_MEMORY, "Malloc failed: 207001", NULL, ")", {{"size=", FIELD_SIZE}}, read_out_of_memory},
    {LOG_TENSOR_UNPLACED, "Failed to allocate device memory for tensor", NULL, "tensor", {{0}}, quote_whole},
    {LOG_RINGS_UNPLACED, "Failed to setup pooled static arena", NULL, "arena", {{0}}, quote_whole},
    {LOG_RINGS_UNPLACED, "Failed to allocate GM heap", NULL, "heap", {{0}}, quote_whole},

    /* These are read without their prefix too, as people paste them. */
    {LOG_DRIVER_ERROR, "failed: 507", NULL, "507", {{0}}, read_failed_call},
    {LOG_DRIVER_ERROR, "failed: 207", NULL, "207", {{0}}, read_failed_call},
    {LOG_DRIVER_ERROR, "failed: 107", NULL, "107", {{0}}, read_failed_call},
    {LOG_DRIVER_ERROR, "error code is 507", NULL, "507", {{0}}, read_failed_call},
    {LOG_DRIVER_ERROR, "error code:507", NULL, "507", {{0}}, read_failed_call},
    {LOG_DRIVER_ERROR, "halMemCtl failed", NULL, "failed", {{0}}, read_failed_call},
    {LOG_DRIVER_ERROR, "halResMap failed", NULL, "failed", {{0}}, read_failed_call},
    {0},
    // clang-format on
};

static bool has_letters(const char *text)
{
    while (*text && !isalpha((unsigned char)*text))
        text++;
    return *text != '\0';
}

bool read_other_error(const struct match *match, struct log_entry *entry)
{
    const struct logger_prefix prefix = match->prefix;
    /* Early builds name a function and no file. So may the job, and the model knows that. */
    const bool may_be_ours = prefix.logger != LOGGER_NONE || prefix.has_function;
    if (!prefix.is_error || !may_be_ours || !has_letters(prefix.body) ||
        has_any(prefix.body, ANY("error hint:", "[STALL ", "[ASYNC_WAIT ", "recent error message")))
        return false;
    *entry = log_entry_new(LOG_DRIVER_ERROR);
    entry->text = prefix.body;
    /* The driver's log has many lines for one failed call, and some for calls that are retried. */
    if (!read_failed_call(match, entry) ||
        (prefix.logger == LOGGER_DRIVER && !code_is_of_driver(entry->fields[FIELD_DRIVER_CODE]))) {
        entry->kind = LOG_ERROR;
        entry->fields[FIELD_DRIVER_CODE] = entry->fields[FIELD_STAGE] = UNKNOWN;
    }
    return true;
}
