/* Frame logs' statistics as JSON, and as text built from that so that the two cannot disagree. */
#ifndef REPORT_LOG_TABLE_H
#define REPORT_LOG_TABLE_H

#include "logs/frame_log.h"

/* A list with an object for each stream; or NULL without memory. It sorts the streams' times. */
json_t *log_summarize(frame_log *log);

/* From the log's summary. */
void log_table_print(const frame_log *log, const json_t *streams, FILE *file);

#endif
