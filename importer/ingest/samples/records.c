/* Turns each record of a sample file into rows, or into a sum for the file's own row. */
#include "ingest/samples/records.h"

#include "ingest/samples/frames.h"
#include "support/glob.h"
#include "support/path.h"
#include "support/utf8.h"

#include <string.h>

/* More than any name, and than all but the rarest paths. Many rows can repeat one text. */
enum { LONGEST_TEXT = 4096 };

char *sample_text(byte_cursor *in)
{
    const char *text = cursor_string(in);
    size_t size = text ? strlen(text) : 0;
    byte_buffer repaired = {0};

    utf8_append_repaired(&repaired, text ? text : "", size < LONGEST_TEXT ? size : LONGEST_TEXT);
    return buffer_take(&repaired);
}

static void add_saturating(uint64_t *sum, uint64_t more)
{
    *sum = more > UINT64_MAX - *sum ? UINT64_MAX : *sum + more;
}

static void note_time(sample_records *records, uint64_t qpc)
{
    if (qpc > records->tally.last_qpc)
        records->tally.last_qpc = qpc;
}

/* Users know these by their exports alone. Wine's own are also met by their Linux paths. */
static bool is_system_library(const char *path)
{
    static const char *const patterns[] = {
        "*/windows/system32/*", "*/windows/winsxs/*", "*/wine/x86_64-windows/*",
        "*/ucrtbase*.dll",      "*/vcruntime1*.dll",  "*/msvcr*.dll",
        "*/msvcp*.dll",
    };

    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (glob_match_path(patterns[i], path))
            return true;
    return false;
}

static bool apply_module(sample_records *records, byte_cursor *in)
{
    nxp_sample_module module;

    cursor_read(in, &module, sizeof module);

    char *path = sample_text(in);
    bool sound = !in->failed && module.module && !map_get(&records->modules, module.module);
    bool is_own = module.flags & (NXP_MODULE_PROGRAM | NXP_MODULE_INSTRUMENTED);

    if (sound) {
        store_run(records->store,
                  "INSERT INTO nxp_sample_module (file_id, source_module_id, name, image_path,"
                  " build_id_hex, load_address_hex, is_program, is_instrumented, is_system)"
                  " VALUES (?, ?, ?, ?, printf('%016X', ?), printf('%016X', ?), ?, ?, ?)",
                  SQL_VALUES(SQL_INT(records->file_id), SQL_INT(module.module),
                             SQL_TEXT(path_name(path)), SQL_TEXT(path), SQL_INT(module.build_id),
                             SQL_INT(module.load_address),
                             SQL_INT((module.flags & NXP_MODULE_PROGRAM) != 0),
                             SQL_INT((module.flags & NXP_MODULE_INSTRUMENTED) != 0),
                             SQL_INT(!is_own && is_system_library(path))));
        sample_row_keep(records, &records->modules, module.module);
    }
    free(path);
    return sound;
}

static bool apply_export(sample_records *records, byte_cursor *in)
{
    nxp_sample_name export;

    cursor_read(in, &export, sizeof export);

    char *symbol = sample_text(in);
    bool sound = !in->failed && *symbol && export.name && !map_get(&records->exports, export.name);

    if (sound) {
        store_run(records->store,
                  "INSERT INTO nxp_sample_export (file_id, source_name_id, rva, linkage_name)"
                  " VALUES (?, ?, ?, ?)",
                  SQL_VALUES(SQL_INT(records->file_id), SQL_INT(export.name), SQL_INT(export.rva),
                             SQL_TEXT(symbol)));
        sample_row_keep(records, &records->exports, export.name);
    }
    free(symbol);
    return sound;
}

static int64_t find_thread(sample_records *records, uint32_t number)
{
    int64_t id = sample_row_id(&records->threads, number);

    if (id)
        return id;
    store_run(records->store,
              "INSERT INTO nxp_sample_thread (file_id, source_thread_id, name) VALUES (?, ?, '')",
              SQL_VALUES(SQL_INT(records->file_id), SQL_INT(number)));
    return sample_row_keep(records, &records->threads, number);
}

/* A definition, or with only the thread's number before it a new name. */
static bool apply_thread(sample_records *records, byte_cursor *in, bool defines)
{
    nxp_thread_record thread = {0};

    cursor_read(in, &thread, defines ? sizeof thread : sizeof(nxp_thread_name_record));

    char *name = sample_text(in);

    if (!in->failed)
        store_run(records->store,
                  "UPDATE nxp_sample_thread SET system_thread_id = ifnull(?, system_thread_id),"
                  " name = ? WHERE id = ?",
                  SQL_VALUES(thread.system_id ? SQL_INT(thread.system_id) : SQL_NULL,
                             SQL_TEXT(name), SQL_INT(find_thread(records, thread.thread))));
    free(name);
    return !in->failed;
}

/* `sequence` is the number of samples that the sampler has written so far. */
static void catch_up(sample_records *records, uint64_t sequence)
{
    if (sequence > records->next_sequence) {
        add_saturating(&records->tally.missed_samples, sequence - records->next_sequence);
        records->next_sequence = sequence;
    }
}

static void store_sample(sample_records *records, const nxp_sample *sample)
{
    int64_t thread_id = find_thread(records, sample->thread);
    const sample_row *frame = sample_frames_find(records, sample->stack);
    bool is_queued = sample->state == NXP_STATE_QUEUED; /* no sample finds a thread so */
    bool is_on_processor = sample->state == NXP_STATE_RUNNING ||
                           sample->state == NXP_STATE_PROFILER || records->format == 1;
    int profilers = is_on_processor ? NXP_STATE_PROFILER : NXP_STATE_HELD;

    store_run(
        records->store,
        "INSERT INTO nxp_sample (sample_thread_id, frame_id, qpc, ticks, state, partial,"
        " spread_ticks) VALUES (?, ?, ?, ?, ?, ?, ?)",
        SQL_VALUES(SQL_INT(thread_id), SQL_INT(frame->id), SQL_NUMBER(sample->time),
                   SQL_NUMBER(sample->weight),
                   SQL_INT(frame->profiler && !is_queued ? profilers : sample->state),
                   SQL_INT(frame->orphaned || sample->flags & NXP_SAMPLE_PARTIAL),
                   records->format == 1 ? SQL_NULL : SQL_INT(is_queued ? 0 : sample->spread)));
    records->tally.samples += records->format == 1 || sample->spread;
    add_saturating(&records->tally.held_ticks, sample->hold);
    note_time(records, sample->time);
}

static bool apply_samples(sample_records *records, byte_cursor *in)
{
    nxp_samples_record head;
    nxp_sample sample = {0};
    size_t size = records->format == 1 ? offsetof(nxp_sample, spread) : sizeof sample;
    bool sound = true;

    /* A record that comes again would count twice. */
    if (!cursor_read(in, &head, sizeof head) || head.count > cursor_left(in) / size ||
        head.sequence < records->next_sequence || head.sequence > INT64_MAX - head.count)
        return false;
    catch_up(records, head.sequence);
    records->next_sequence += head.count;
    for (uint32_t i = 0; i < head.count; i++) {
        cursor_read(in, &sample, size);
        if (sample.state <= (records->format == 1 ? NXP_STATE_PROFILER : NXP_STATE_HELD)) {
            store_sample(records, &sample);
        } else {
            add_saturating(&records->tally.missed_samples, 1);
            sound = false;
        }
    }
    return sound;
}

static bool apply_pause(sample_records *records, byte_cursor *in)
{
    nxp_pause_record pause;

    if (!cursor_read(in, &pause, sizeof pause) || pause.end < pause.start)
        return false;
    add_saturating(&records->tally.paused_ticks, pause.end - pause.start);
    note_time(records, pause.end);
    return true;
}

static bool apply_missed(sample_records *records, byte_cursor *in)
{
    sample_tally *tally = &records->tally;
    nxp_missed_record missed;

    if (!cursor_read(in, &missed, sizeof missed))
        return false;
    add_saturating(missed.reason == NXP_MISSED_STARVED     ? &tally->starved_ticks
                   : missed.reason == NXP_MISSED_NO_STACKS ? &tally->stackless_ticks
                                                           : &tally->missed_ticks,
                   missed.ticks);
    return true;
}

static bool apply_writer_time(sample_records *records, byte_cursor *in)
{
    nxp_writer_time_record time;

    if (!cursor_read(in, &time, sizeof time))
        return false;
    add_saturating(&records->tally.writer_ticks, time.ticks);
    return true;
}

static bool apply_end(sample_records *records, byte_cursor *in)
{
    static const char *const reasons[] = {
        [NXP_SAMPLE_END_EXIT] = "exit",
        [NXP_SAMPLE_END_TIME] = "time",
        [NXP_SAMPLE_END_INTERRUPTED] = "interrupted",
        [NXP_SAMPLE_END_SNAPSHOT] = "snapshot",
        [NXP_SAMPLE_END_FAILED] = "failed",
    };
    nxp_sample_end end;

    if (!cursor_read(in, &end, sizeof end))
        return false;
    catch_up(records, end.samples);
    note_time(records, end.time);
    store_run(records->store,
              "UPDATE nxp_sample_file SET complete = 1, end_reason = ?, exit_code = ? WHERE id = ?",
              SQL_VALUES(SQL_NAME(reasons, end.reason),
                         end.reason == NXP_SAMPLE_END_EXIT ? SQL_INT(end.exit_code) : SQL_NULL,
                         SQL_INT(records->file_id)));
    records->ended = true;
    return true;
}

bool sample_records_apply(sample_records *records, const scanned_record *record)
{
    byte_cursor in = record->payload;

    switch (record->kind) {
    case NXP_SAMPLE_MODULE:
        return apply_module(records, &in);
    case NXP_SAMPLE_THREAD:
    case NXP_SAMPLE_THREAD_NAME:
        return apply_thread(records, &in, record->kind == NXP_SAMPLE_THREAD);
    case NXP_SAMPLE_NAME:
        return apply_export(records, &in);
    case NXP_SAMPLE_FRAMES:
        return sample_frames_apply(records, &in);
    case NXP_SAMPLE_SAMPLES:
        return apply_samples(records, &in);
    case NXP_SAMPLE_PAUSE:
        return apply_pause(records, &in);
    case NXP_SAMPLE_MISSED:
        return apply_missed(records, &in);
    case NXP_SAMPLE_WRITER_TIME:
        return apply_writer_time(records, &in);
    case NXP_SAMPLE_END:
        return apply_end(records, &in);
    default:
        return true; /* it says nothing that the tables keep */
    }
}
