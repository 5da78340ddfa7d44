/* The parts of a speedscope file around its profiles, in the order in which they are written. */
#ifndef EXPORT_SPEEDSCOPE_H
#define EXPORT_SPEEDSCOPE_H

#include "analysis/run.h"
#include "output/text/json.h"

void speedscope_begin(json_writer *json, const loaded_run *run);
void speedscope_begin_frames(json_writer *json);
/* `procedure` may be NULL. */
void speedscope_write_frame(json_writer *json, const char *name,
                            const profile_procedure *procedure);
void speedscope_finish(json_writer *json);

#endif
