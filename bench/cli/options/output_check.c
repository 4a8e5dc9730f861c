#include "cli/options/output_check.h"

#include "audit/audit.h"
#include "report/charts/charts.h"
#include "results/folder.h"

static bool add_output(uint32_t command, const flag *f, const char *path, output_set *outputs, problem *p) {
    if (!path_is_folder(path))
        return output_set_add(outputs, f->name, path, p);
    if (command == FOR_PLOT)
        return output_set_add_folder(outputs, f->name, path, KEYS(PLOT_FILES), p);
    if (command == FOR_AUDIT)
        return output_set_add_folder(outputs, f->name, path, KEYS(AUDIT_FILES), p);
    if (command == FOR_SWEEP)
        return output_set_add_folder(outputs, f->name, path, KEYS(SERIES_CHART_FILES), p);
    /* The viewer takes only names that are free, and `tune` lists its own. */
    return command & (FOR_VIEW | FOR_TUNE) ||
           output_set_add_folder(outputs, f->name, path, KEYS(RESULT_FOLDER_FILES), p);
}

bool output_check_start(uint32_t command, arguments *a, problem *p) {
    output_set *outputs = &a->run.rules.outputs;
    bool ok = output_set_copy(&(output_set){0}, outputs, p);
    for (size_t i = 0; ok && flag_at(i); i++)
        if (flag_at(i)->access == FLAG_WRITES && arguments_text(a, flag_at(i)))
            ok = add_output(command, flag_at(i), arguments_text(a, flag_at(i)), outputs, p);
    for (size_t i = 0; ok && flag_at(i); i++)
        if (flag_at(i)->access == FLAG_READS && arguments_text(a, flag_at(i)))
            ok = output_set_spare(outputs, arguments_text(a, flag_at(i)), p);
    for (size_t i = 0; ok && i < a->run.profiles.count; i++)
        ok = output_set_spare(outputs, a->run.profiles.items[i], p);
    bool names_only = command == FOR_COMPARE || command == FOR_GENERATE; /* Their operands are no files. */
    for (size_t i = 0; ok && !names_only && i < a->operand_count; i++)
        ok = output_set_spare(outputs, a->operands[i], p);
    return ok;
}
