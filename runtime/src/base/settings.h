/* The NEXUS_PROFILE_* variables, read once, when the first instrumented module loads. */
#ifndef NXP_SETTINGS_H
#define NXP_SETTINGS_H

#include "base/base.h"
#include "nxp_trace.h"

enum { NXP_PATH_LENGTH = 32768 };

typedef enum nxp_clock_choice {
    NXP_CLOCK_CHOICE_AUTO,
    NXP_CLOCK_CHOICE_TSC,
    NXP_CLOCK_CHOICE_QPC,
} nxp_clock_choice;

typedef enum nxp_window_choice {
    NXP_WINDOW_ON,
    NXP_WINDOW_OFF,
    NXP_WINDOW_LATER,
} nxp_window_choice;

typedef enum nxp_detail { NXP_DETAIL_FULL, NXP_DETAIL_AUTO, NXP_DETAIL_COUNT } nxp_detail;
typedef enum nxp_destination { NXP_TO_FILE, NXP_TO_MEMORY } nxp_destination;

typedef struct nxp_settings {
    bool start_paused;
    bool discard_at_stop;
    bool waits;
    bool heap;
    nxp_window_choice window;
    nxp_mode mode; /* only a name, for traces and messages: the next two decide */
    nxp_detail detail;
    nxp_destination destination;
    nxp_clock_choice clock;
    unsigned trace_level;
    uint64_t ring_budget; /* bytes, for all threads */
    uint64_t stall_ms;
    uint64_t auto_calls;
    uint64_t auto_ns;
    uint64_t etw_us;
    uint64_t keep_us;     /* in memory; 0 for as long as keep_budget allows */
    uint64_t keep_budget; /* bytes */
    uint64_t spike_us;    /* 0 unless slow calls of spike_name cause snapshots */
    char spike_name[1024];
    wchar_t directory[NXP_PATH_LENGTH]; /* absolute, with a closing separator; empty if unknown */
} nxp_settings;

/* Warns once about each value that it does not know, and takes the default. `scratch` holds
 * NXP_PATH_LENGTH characters. */
void nxp_settings_read(nxp_settings *settings, wchar_t *scratch);

#endif
