/* The NEXUS_PROFILE_TRACE lines about child processes. */
#ifndef SUPPORT_LAUNCH_LOG_H
#define SUPPORT_LAUNCH_LOG_H

#include "support/process.h"

void launch_log_started(const process_options *options, uint32_t id);
void launch_log_ended(const process_result *result, uint64_t elapsed_ms);
void launch_log_failed(const process_options *options, const char *reason);

#endif
