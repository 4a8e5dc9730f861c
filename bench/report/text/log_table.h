/* A log's statistics, as JSON or as a table. Both sort the streams' times. */
#ifndef REPORT_TEXT_LOG_TABLE_H
#define REPORT_TEXT_LOG_TABLE_H

#include "logs/frame_log.h"

/* Appends an object for each stream to a list. False without memory. */
bool log_summarize(frame_log *log, json_t *streams);

void log_table_print(frame_log *log, FILE *file);

#endif
