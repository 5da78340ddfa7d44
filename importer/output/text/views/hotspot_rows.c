/* The hotspots as CSV or JSON. The fields of samples come last, in a run that has some. */
#include "output/text/views/hotspot_list.h"

#include "output/text/records.h"
#include "output/text/summary.h"
#include "support/memory.h"

#define TRACED_FIELDS                                                                              \
    "name,stable_id_hex,linkage_name,unit_name,source_file,source_line,module_name,calls,"         \
    "unwind_returns,untimed_calls,open_frames,share,self_seconds,inclusive_seconds,"               \
    "open_self_seconds,overhead_seconds,average_seconds,min_seconds,p50_seconds,p90_seconds,"      \
    "p99_seconds,max_seconds"
#define SAMPLED_FIELDS                                                                             \
    ",samples,running_share,running_seconds,margin_seconds,running_seconds_per_call,"              \
    "library_running_seconds,inclusive_running_seconds,waiting_seconds,library_waiting_seconds,"   \
    "inclusive_waiting_seconds,waited_seconds,waited_in"

static void write_traced(record_writer *out, const loaded_run *run, const profile_procedure *p)
{
    const run_profile *profile = &run->profile;
    const int64_t counts[] = {p->calls, p->unwind_returns, p->untimed_calls, p->open_frames};
    const double figures[] = {p->is_counted || p->holds_counted
                                  ? NAN
                                  : profile_share(profile, procedure_measured_seconds(p)),
                              p->self_seconds,
                              p->inclusive_seconds,
                              p->open_self_seconds,
                              p->overhead_seconds,
                              procedure_average(p),
                              p->min_seconds,
                              p->p50_seconds,
                              p->p90_seconds,
                              p->p99_seconds,
                              p->max_seconds};

    if (!p->has_calls) {
        records_skip(out, COUNT_OF(counts) + COUNT_OF(figures));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        records_integer(out, counts[i]);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        records_number(out, health_has_traced_time(&run->health) ? figures[i] : NAN);
}

static void write_sampled(record_writer *out, const run_profile *profile,
                          const profile_procedure *p)
{
    const double figures[] = {profile_share_of(profile, TIME_RUNNING, p->running_seconds),
                              p->running_seconds,
                              p->margin_seconds,
                              profile_per_call(profile, p->running_seconds, p->calls),
                              p->library_running_seconds,
                              p->inclusive_running_seconds,
                              p->waiting_seconds,
                              p->library_waiting_seconds,
                              p->inclusive_waiting_seconds,
                              p->waited_seconds};

    records_integer(out, p->samples);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        records_number(out, figures[i]);
    records_text(out, p->waited_in ? p->waited_in->name : NULL);
}

void hotspot_list_write(const hotspot_list *list, int format)
{
    const run_profile *profile = &list->run->profile;
    record_writer out;

    records_open(&out, format);
    run_write_json(list->run, &out.json, "run");
    records_begin_rows(&out, "procedures",
                       profile->has_samples ? TRACED_FIELDS SAMPLED_FIELDS : TRACED_FIELDS);
    for (size_t i = 0; i < list->shown; i++) {
        const profile_procedure *p = list->rows.items[i].procedure;

        records_text(&out, p->name);
        records_text(&out, procedure_id(p));
        records_text(&out, *p->linkage_name ? p->linkage_name : NULL);
        records_text(&out, p->unit_name);
        records_text(&out, p->source_file);
        records_integer(&out, p->source_line);
        records_text(&out, p->module_name);
        write_traced(&out, list->run, p);
        if (profile->has_samples)
            write_sampled(&out, profile, p);
    }
    records_close(&out);
}
