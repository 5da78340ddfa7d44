/* The table of the self-test. */
#include "cli/doctor/selftest_cases.h"

#define TOTAL(column, name) "SELECT total(" column ") FROM v_nxp_hotspots WHERE name = '" name "'"
#define CALLS(name, count) {"calls of " name, TOTAL("calls", name), count}
#define UNWOUND(name, count) {"unwound calls of " name, TOTAL("unwind_returns", name), count}
#define EDGE(caller, callee, count)                                                                \
    {"calls of " callee " by " caller,                                                             \
     "SELECT total(calls) FROM v_nxp_call_edges WHERE caller_name = '" caller                      \
     "' AND callee_name = '" callee "'",                                                           \
     count}
#define OPEN(name)                                                                                 \
    {"open frames of " name, "SELECT count(*) FROM v_nxp_open_frames WHERE name = '" name "'", 1}
#define WHOLE                                                                                      \
    {"traces that are cut short or flawed",                                                        \
     "SELECT total(NOT complete OR total_lost_events OR (issue_count AND start_reason = 'load')) " \
     "FROM v_nxp_trace_summary",                                                                   \
     0}
#define ENDING(kind)                                                                               \
    {"traces that end with `" kind "`",                                                            \
     "SELECT count(*) FROM v_nxp_trace_summary WHERE ending = '" kind "'", 1}
#define RAISED(code)                                                                               \
    {"records of the exception " #code,                                                            \
     "SELECT count(*) > 0 FROM nxp_exception WHERE code = " #code, 1}

#define MODE(name) "NEXUS_PROFILE_MODE=" name
#define PAUSED "NEXUS_PROFILE_START=paused"

const selftest_case selftest_cases[] = {
    {"threads", "eight threads lose no call", "threads", .facts = {CALLS("leaf", 800000), WHOLE}},
    {"threads", "auto mode counts them all", "threads", MODE("auto"),
     .facts = {CALLS("leaf", 800000), WHOLE}},
    {"threads", "count mode counts them all", "threads", MODE("count"),
     .facts = {CALLS("leaf", 800000), WHOLE}},
    {"threads", "no thread runs the program's code before its globals exist", "start_up",
     .facts = {CALLS("leaf", 10), WHOLE}},

    {"exceptions", "a C++ exception unwinds, and runs destructors", "throws",
     .facts = {UNWOUND("thrower", 100), EDGE("thrower", "work", 100), WHOLE}},
    {"exceptions", "__except handles an access violation", "handles_fault",
     .facts = {UNWOUND("faulter", 100), EDGE("handles_fault", "work", 100), WHOLE}},
    {"exceptions", "longjmp closes the frames that it leaves", "jumps",
     .facts = {UNWOUND("jumper", 100), EDGE("jumps", "work", 100), WHOLE}},

    {"fibers", "each fiber has its own stack", "fibers",
     .facts = {EDGE("fiber_main", "yielder", 100), EDGE("yielder", "work", 100), WHOLE}},

    {"DLLs", "a DLL is loaded and unloaded ten times", "reloads",
     .facts = {CALLS("leaf", 10000), WHOLE}},
    {"DLLs", "in a plain program, a second DLL takes over from the first", "hands_over",
     .is_plain = true, .facts = {CALLS("leaf", 3000), WHOLE}},
    {"DLLs", "a DLL whose start-up raises an exception leaves nothing behind", "fails_to_load",
     .is_plain = true, .facts = {CALLS("leaf", 1000), WHOLE}},
    {"DLLs", "the imports of a DLL that loads later are hooked", "sleeps_in_dll",
     "NEXUS_PROFILE_WAITS=on",
     .facts = {{"recorded sleeps", "SELECT count(*) FROM v_nxp_waits WHERE kind = 'sleep'", 1},
               WHOLE}},

    {"exits", "ExitProcess completes the trace, though a thread is busy", "exits_busy",
     .exit_code = 5, .facts = {CALLS("leaf", 10), OPEN("exits_busy"), WHOLE, ENDING("exit")}},
    {"exits", "the process ends with its last thread", "last_thread", .exit_code = 7,
     .facts = {CALLS("leaf", 10), WHOLE}},
    {"exits", "TerminateProcess loses no call", "terminates", .exit_code = 6,
     .facts = {CALLS("leaf", 10), ENDING("terminated")}},
    {"exits", "TerminateThread ends busy threads, and the process goes on", "ends_threads",
     .facts = {CALLS("leaf", 10), WHOLE}},
    {"exits", "a program that survives its abort has not crashed", "survives_abort",
     .facts = {CALLS("leaf", 10), ENDING("exit")}},

    {"crashes", "an access violation keeps its code, and shows where", "crashes",
     .exit_code = 0xC0000005, .facts = {CALLS("leaf", 10), OPEN("culprit"), RAISED(0xC0000005)}},
    {"crashes", "a stack overflow keeps its code, and the trace", "overflows",
     .exit_code = 0xC00000FD, .facts = {CALLS("leaf", 10), RAISED(0xC00000FD)}},
    {"crashes", "an uncaught exception of Microsoft's C++ is recorded", "throws_uncaught",
     .exit_code = 0xE06D7363,
     .facts = {CALLS("leaf", 10), RAISED(0xE06D7363), ENDING("exception")}},
    {"crashes", "abort is recorded", "aborts", .exit_code = 3,
     .facts = {CALLS("leaf", 10), OPEN("aborts"), ENDING("abort")}},

    {"control", "nxp_start and nxp_stop bound a capture", "uses_api", PAUSED,
     .facts = {CALLS("leaf", 10), WHOLE}},
    {"control", "nxctl starts and stops a capture", "obeys_nxctl", PAUSED,
     .facts = {CALLS("leaf", 10), WHOLE}},
    {"control", "nxctl takes a snapshot in flight mode", "snapshot", MODE("flight"),
     .facts = {CALLS("leaf", 10), WHOLE}},
    {"control", "under record, user32 is not loaded until nxctl sends a command", "waits_for_nxctl",
     .is_sampled = true, .facts = {CALLS("leaf", 10), WHOLE}},

    {"sampling", "samples tell running from waiting, and reach the root", "spins_and_waits",
     .is_sampled = true,
     .facts = {CALLS("spinner", 300),
               {"1 if spinner has the most running time",
                "SELECT ifnull((SELECT name = 'spinner' FROM v_nxp_sampled_hotspots"
                " ORDER BY running_seconds DESC LIMIT 1), 0)",
                1},
               {"1 if idler mostly waits",
                "SELECT total(inclusive_waiting_seconds) > 2 * total(inclusive_running_seconds)"
                " FROM v_nxp_sampled_hotspots WHERE name = 'idler'",
                1},
               /* Each hold of a waiting thread could make it miss a PulseEvent. */
               {"1 if idler's one wait took at most ten samples",
                "SELECT total(waiting_samples) <= 10 FROM v_nxp_sampled_threads"
                " WHERE sample_thread_id IN (SELECT sample_thread_id"
                " FROM v_nxp_sampled_thread_hotspots WHERE name = 'idler')",
                1},
               {"1 if main is under most running samples",
                "SELECT total(inclusive_running_seconds * (name = 'main')) >"
                " 0.5 * total(running_seconds) FROM v_nxp_sampled_hotspots",
                1}}},
    {"sampling", "sampled threads lose no call", "threads", .is_sampled = true,
     .facts = {CALLS("leaf", 800000),
               WHOLE,
               {"sample files that are whole",
                "SELECT total(files - incomplete_files - damaged_files) FROM v_nxp_sample_summary",
                1}}},
    {"sampling", "stacks are whole in the system's guarded calls", "calls_back", .is_sampled = true,
     .facts = {{"1 if calls_back is under most running samples",
                "SELECT total(inclusive_samples * (name = 'calls_back')) > 0.5 * total(samples)"
                " FROM v_nxp_sampled_hotspots",
                1},
               {"whole percent of the samples whose stack is partial",
                "SELECT 100 * partial_samples / samples FROM v_nxp_sample_summary", 0}}},
    {"sampling", "no thread stays suspended when the sampler is killed", "kills_sampler",
     .facts = {CALLS("leaf", 10), WHOLE}},
    {0},
};
