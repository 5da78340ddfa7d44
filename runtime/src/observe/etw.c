#include "observe/etw.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/state.h"
#include "base/text.h"
#include "base/wake.h"
#include "modules/state.h"
#include "observe/state.h"
#include "trace/state.h"

/* What ETW's own hash makes of the name, so that tools can also ask for *NexusProfiler. */
static const GUID provider_id = {
    0xDE2F1A56, 0x2C89, 0x5A70, {0xB6, 0x13, 0x46, 0xB2, 0xB6, 0xAA, 0x2D, 0x58}};

enum { KEYWORD_CAPTURE = 1, KEYWORD_MODULE = 2, KEYWORD_LOSS = 4, KEYWORD_CALL = 8 };
enum { LEVEL_WARNING = 3, LEVEL_INFO = 4, LEVEL_VERBOSE = 5 };
enum { OPCODE_INFO = 0, OPCODE_START = 1, OPCODE_STOP = 2, OPCODE_RUNDOWN = 3 };
enum { CONTROL_DISABLE = 0, CONTROL_ENABLE = 1 };
enum { CHANNEL_TRACELOGGING = 11, DATA_EVENT_METADATA = 1, DATA_PROVIDER_METADATA = 2 };
enum { INFORMATION_TRAITS = 2, MAX_FIELDS = 6, MAX_TEXT = 4096 };

/* A field is its name and its type. An event's metadata is its size, no tags, its name and its
 * fields. */
#define U32(name) name "\0\x08"
#define U64(name) name "\0\x0A"
#define HEX64(name) name "\0\x15"
#define UTF16(name) name "\0\x01"
#define UTF8(name) name "\0\x82\x23"
#define EVENT(variable, level, opcode, keyword, name, fields)                                      \
    static const struct __attribute__((packed)) {                                                  \
        uint16_t size;                                                                             \
        uint8_t tags;                                                                              \
        char text[sizeof(name "\0" fields)];                                                       \
    } variable##_metadata = {sizeof(name "\0" fields) + 2, 0, name "\0" fields};                   \
    static const event_type variable = {                                                           \
        {0, 0, CHANNEL_TRACELOGGING, level, opcode, 0, keyword},                                   \
        &variable##_metadata,                                                                      \
        sizeof(name "\0" fields) + 2,                                                              \
    }

typedef struct event_type {
    EVENT_DESCRIPTOR descriptor;
    const void *metadata;
    size_t metadata_size;
} event_type;

typedef struct field {
    const void *value;
    size_t size;
} field;

#define CAPTURE_FIELDS UTF16("File") U32("Mode") U32("Active")
#define MODULE_FIELDS UTF8("Path") HEX64("LoadAddress") U32("Size")
EVENT(capture_start, LEVEL_INFO, OPCODE_START, KEYWORD_CAPTURE, "CaptureStart", CAPTURE_FIELDS);
EVENT(capture_stop, LEVEL_INFO, OPCODE_STOP, KEYWORD_CAPTURE, "CaptureStop", CAPTURE_FIELDS);
EVENT(capture_rundown, LEVEL_INFO, OPCODE_RUNDOWN, KEYWORD_CAPTURE, "CaptureRundown",
      CAPTURE_FIELDS);
EVENT(snapshot, LEVEL_INFO, OPCODE_INFO, KEYWORD_CAPTURE, "Snapshot", CAPTURE_FIELDS);
EVENT(module_load, LEVEL_INFO, OPCODE_INFO, KEYWORD_MODULE, "ModuleLoad", MODULE_FIELDS);
EVENT(module_unload, LEVEL_INFO, OPCODE_INFO, KEYWORD_MODULE, "ModuleUnload", MODULE_FIELDS);
EVENT(module_rundown, LEVEL_INFO, OPCODE_RUNDOWN, KEYWORD_MODULE, "ModuleRundown", MODULE_FIELDS);
EVENT(loss, LEVEL_WARNING, OPCODE_INFO, KEYWORD_LOSS, "Loss", U64("Events") U64("Total"));
EVENT(long_call, LEVEL_VERBOSE, OPCODE_INFO, KEYWORD_CALL, "LongCall",
      UTF8("Name") HEX64("StableId") U32("ThreadId") U64("StartQpc") U64("DurationNs"));

static const struct {
    uint16_t size;
    char name[sizeof "NexusProfiler"];
} provider_metadata = {sizeof provider_metadata, "NexusProfiler"};

static bool is_wanted(const event_type *type)
{
    const nxp_etw *etw = &nxp_observe_state->etw;

    return etw->handle && !etw->muted && type->descriptor.Level <= etw->level &&
           (type->descriptor.Keyword & etw->keywords);
}

static void set_data(EVENT_DATA_DESCRIPTOR *data, const void *value, size_t size, ULONG type)
{
    data->Ptr = (uintptr_t)value;
    data->Size = (ULONG)size;
    data->Reserved = type;
}

/* The payload is the pieces, one after another. */
static void emit(const event_type *type, const field *pieces, ULONG count)
{
    const nxp_etw *etw = &nxp_observe_state->etw;
    EVENT_DATA_DESCRIPTOR data[2 + MAX_FIELDS];

    if (!is_wanted(type))
        return;
    set_data(&data[0], &provider_metadata, sizeof provider_metadata, DATA_PROVIDER_METADATA);
    set_data(&data[1], type->metadata, type->metadata_size, DATA_EVENT_METADATA);
    for (ULONG i = 0; i < count; i++)
        set_data(&data[2 + i], pieces[i].value, pieces[i].size, 0);
    etw->functions.write(etw->handle, &type->descriptor, NULL, NULL, 2 + count, data);
}

#define NUMBER(value) {&(value), sizeof(value)}

/* ETW drops an event that outgrows a buffer, so long text is cut, and its NUL is a piece apart. */
static field text_piece(const char *text)
{
    return (field){text, nxp_utf8_prefix(text, MAX_TEXT)};
}

static void emit_capture(const event_type *type, bool has_file)
{
    const wchar_t *path = has_file ? nxp_file_shown_path(nxp_trace_state->output.path) : L"";
    uint32_t mode = nxp_base_state->settings.mode;
    uint32_t active = nxp_trace_state->capture.active;
    size_t length = 0;

    while (path[length] && length < MAX_TEXT)
        length++;
    field pieces[] = {{path, length * 2}, {L"", 2}, NUMBER(mode), NUMBER(active)};
    emit(type, pieces, NXP_LENGTH(pieces));
}

static void emit_module(const event_type *type, const nxp_module *module)
{
    field pieces[] = {text_piece(module->path ? module->path : ""),
                      {"", 1},
                      NUMBER(module->base),
                      NUMBER(module->size)};

    emit(type, pieces, NXP_LENGTH(pieces));
}

static void emit_losses(void)
{
    uint64_t total = nxp_trace_state->totals.lost_events;
    uint64_t events = total - nxp_observe_state->etw.reported_losses;
    field pieces[] = {NUMBER(events), NUMBER(total)};

    if (events == 0 || !is_wanted(&loss))
        return;
    emit(&loss, pieces, NXP_LENGTH(pieces));
    nxp_observe_state->etw.reported_losses = total;
}

static void follow_long_calls(void)
{
    nxp_etw *etw = &nxp_observe_state->etw;

    etw->long_call_ticks = UINT64_MAX;
    if (!is_wanted(&long_call) || !nxp_base_state->clock.frequency)
        return;
    etw->long_call_ticks = nxp_clock_ticks_of_ns(nxp_base_state->settings.etw_us * 1000);
    etw->recent = nxp_clock_pair();
}

void nxp_etw_update(void)
{
    nxp_etw *etw = &nxp_observe_state->etw;

    follow_long_calls();
    if (!etw->muted && etw->handle && atomic_exchange(&etw->rundown_wanted, false)) {
        emit_capture(&capture_rundown, nxp_trace_state->output.file && !nxp_keeps());
        NXP_FOR_EACH_MODULE(module)
        emit_module(&module_rundown, module);
    }
    emit_losses();
}

void nxp_etw_capture_started(void)
{
    follow_long_calls();
    emit_capture(&capture_start, !nxp_keeps());
}

void nxp_etw_capture_stopped(void)
{
    emit_losses();
    emit_capture(&capture_stop, !nxp_keeps());
}

void nxp_etw_snapshot(void)
{
    emit_capture(&snapshot, true);
}

void nxp_etw_module(const nxp_module *module, bool loaded)
{
    emit_module(loaded ? &module_load : &module_unload, module);
}

/* Interpolates between the capture's start and a recent reading, which bracket nearly every call.
 */
static uint64_t qpc_of(uint64_t time)
{
    nxp_clock_record start = nxp_trace_state->capture.start;
    nxp_clock_record recent = nxp_observe_state->etw.recent;

    if (time > recent.time)
        recent = nxp_observe_state->etw.recent = nxp_clock_pair();
    if (time <= start.time || time > recent.time || recent.qpc < start.qpc)
        return start.qpc;
    return start.qpc +
           nxp_scale(time - start.time, recent.qpc - start.qpc, recent.time - start.time);
}

void nxp_etw_long_call(const nxp_procedure *procedure, DWORD thread_id, uint64_t start,
                       uint64_t end)
{
    uint64_t stable_id = procedure->stable_id;
    uint64_t start_qpc = qpc_of(start);
    uint64_t duration_ns = nxp_clock_ns_of_ticks(end - start);
    field pieces[] = {text_piece((const char *)(procedure->entry + 1)),
                      {"", 1},
                      NUMBER(stable_id),
                      NUMBER(thread_id),
                      NUMBER(start_qpc),
                      NUMBER(duration_ns)};

    emit(&long_call, pieces, NXP_LENGTH(pieces));
}

/* Level 0 and keywords 0 both ask for everything. */
static void NTAPI on_control(const GUID *source, ULONG control, UCHAR level, ULONGLONG any_keyword,
                             ULONGLONG all_keywords, EVENT_FILTER_DESCRIPTOR *filter, void *context)
{
    nxp_etw *etw = context;

    (void)source;
    (void)all_keywords;
    (void)filter;
    if (control == CONTROL_DISABLE) {
        etw->level = 0;
        return;
    }
    if (control == CONTROL_ENABLE) {
        etw->keywords = any_keyword ? any_keyword : UINT64_MAX;
        etw->level = level ? level : UINT8_MAX;
    }
    etw->rundown_wanted = true;
    nxp_writer_wake();
}

/* Kernelbase has what advapi32 would forward to, and is always loaded. */
void nxp_etw_register(void)
{
    nxp_etw *etw = &nxp_observe_state->etw;
    nxp_etw_functions *functions = &etw->functions;

    functions->register_provider = nxp_system_function(L"kernelbase.dll", "EventRegister");
    functions->unregister = nxp_system_function(L"kernelbase.dll", "EventUnregister");
    functions->set_information = nxp_system_function(L"kernelbase.dll", "EventSetInformation");
    functions->write = nxp_system_function(L"kernelbase.dll", "EventWriteTransfer");
    if (!functions->register_provider || !functions->unregister || !functions->write ||
        functions->register_provider(&provider_id, on_control, etw, &etw->handle) != ERROR_SUCCESS)
        etw->handle = 0;
    else if (functions->set_information)
        functions->set_information(etw->handle, INFORMATION_TRAITS, (void *)&provider_metadata,
                                   sizeof provider_metadata);
}

void nxp_etw_unregister(void)
{
    nxp_etw *etw = &nxp_observe_state->etw;

    if (etw->handle)
        etw->functions.unregister(etw->handle);
    etw->handle = 0;
    etw->level = 0;
}
