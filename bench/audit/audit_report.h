/* An audit's outcome as text, as JSON, and as the files that CI systems read. */
#ifndef AUDIT_AUDIT_REPORT_H
#define AUDIT_AUDIT_REPORT_H

#include "audit/audit.h"
#include "report/text/ci_files.h"

void audit_print(const audit_outcome *outcome, FILE *file);

/* NULL without memory. */
json_t *audit_to_json(const audit_outcome *outcome);

/* Each finding is a gate that has failed, and each file with none is one that has passed. */
bool audit_write_ci_files(const audit_outcome *outcome, const ci_files *files, problem *p);

long_text audit_headline(const audit_outcome *outcome);

#endif
