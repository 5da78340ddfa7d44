/* The functions of nxprof.h. */
#include "base/text.h"
#include "control/command.h"
#include "hook/emit.h"
#include "hook/record.h"
#include "hook/thread.h"
#include "observe/diagnostics.h"

/* As in hooks.S: a module that only calls these must join too. */
__asm__(".section .drectve, \"yn\"\n.ascii \" -include:nxp_lifecycle\"\n.text\n");

static bool has_joined(void)
{
    return nxp_gate != &nxp_closed_gate;
}

static int obey(nxp_command command)
{
    LRESULT reply = NXP_REPLY_BUSY;

    if (!has_joined())
        return 0;
    nxp_pause pause = nxp_pause_begin();
    for (uint64_t start = GetTickCount64(); reply == NXP_REPLY_BUSY && !pause.visit.nested &&
                                            GetTickCount64() - start < NXP_COMMAND_WAIT_MS;)
        reply = nxp_command_obey(command, 0);
    nxp_pause_end(&pause);
    return reply == 1;
}

int nxp_start(void)
{
    return obey(NXP_COMMAND_START);
}

int nxp_stop(void)
{
    return obey(NXP_COMMAND_STOP);
}

int nxp_flush(void)
{
    return obey(NXP_COMMAND_FLUSH);
}

int nxp_snapshot(void)
{
    return obey(NXP_COMMAND_SNAPSHOT);
}

int nxp_set_thread_name(const char *utf8_name)
{
    if (!has_joined() || !utf8_name)
        return 0;
    size_t length = nxp_utf8_prefix(utf8_name, NXP_THREAD_NAME_SIZE - 1);
    nxp_pause pause = nxp_pause_begin();
    nxp_visit *visit = &pause.visit;
    bool ok = !visit->nested && (visit->thread || (visit->thread = nxp_thread_create()));
    if (ok) {
        visit->thread->name[length] = '\0';
        nxp_copy(visit->thread->name, utf8_name, length);
    }
    nxp_pause_end(&pause);
    return ok;
}

int nxp_frame(void)
{
    if (!*nxp_gate)
        return 0;
    nxp_emit(NXP_PAYLOAD_LOOP_FRAME, 0, NULL);
    return 1;
}

int nxp_mark(const char *utf8_text)
{
    if (!*nxp_gate || !utf8_text)
        return 0;
    nxp_emit_text(NXP_PAYLOAD_MARK, utf8_text);
    return 1;
}

int nxp_get_counters_sized(nxp_counters *counters, unsigned size)
{
    nxp_counters all;

    if (!counters)
        return 0;
    nxp_zero(counters, size);
    if (!has_joined())
        return 0;
    nxp_diagnostics_counters(&all);
    nxp_copy(counters, &all, nxp_min(size, sizeof all));
    return 1;
}
