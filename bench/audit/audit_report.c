#include "audit/audit_report.h"

static long_text subject_of(const finding *f) {
    long_text said = text_printable(f->file);
    if (f->mesh)
        text_append(said.text, sizeof said.text, ", %s", text_printable(f->mesh).text);
    if (f->triangles > 0)
        text_append(said.text, sizeof said.text, ", LOD%u", f->level);
    text_append(said.text, sizeof said.text, ": %s", fault_name(f->kind));
    return said;
}

static long_text saving_of(const finding *f) {
    long_text said = {""};
    const double saved = f->triangles - f->tuned_triangles;
    if (f->triangles > 0 && saved > 0)
        text_append(said.text, sizeof said.text, "Where it takes over, tune would save %s of its %s triangles.",
                    text_count(saved).text, text_count(f->triangles).text);
    else if (f->triangles > 0)
        text_append(said.text, sizeof said.text,
                    "Where it takes over, tune would save none: it draws %s triangles there.",
                    text_count(f->tuned_triangles).text);
    return said;
}

long_text audit_headline(const audit_outcome *outcome) {
    size_t chains = 0, count = outcome->findings.count;
    for (size_t i = 0; i < outcome->files.count; i++)
        chains += outcome->files.items[i].chains;
    long_text said = {""};
    text_append(said.text, sizeof said.text, "%s fault%s in %zu file%s with %zu chain%s of levels",
                count ? text_count((double)count).text : "no", count == 1 ? "" : "s", outcome->files.count,
                outcome->files.count == 1 ? "" : "s", chains, chains == 1 ? "" : "s");
    return said;
}

/* A list of rows of strings; NULL if there is no ranking. */
static json_t *ranking_table(const ranking *r) {
    json_t *rows = r->count ? json_pack("[[ssssss]]", "chain", "mean triangles", "over the best", "at pixel error",
                                        "levels", "stored triangles")
                            : NULL;
    for (const ranked_chain *own = r->chains; own < r->chains + r->count; own++)
        json_array_append_new(rows,
                              json_pack("[osooos]", json_printable(own->path), text_count(own->matched.triangles).text,
                                        json_sprintf("%.2f", own->matched.triangles / r->chains->matched.triangles),
                                        json_sprintf("%.3g", own->matched.pixel_error), json_sprintf("%u", own->levels),
                                        text_count(own->stored_triangles).text));
    return rows;
}

static void print_ranking(const ranking *r, FILE *file) {
    json_t *rows = ranking_table(r), *row, *cell;
    size_t index, column;
    int width = 0;
    json_array_foreach (rows, index, row)
        width = (int)greater(width, text_width(json_string_value(json_array_get(row, 0))));
    fprintf(file, "At equal quality, a FLIP of %.4f for each covered pixel:\n", r->flip);
    json_array_foreach (rows, index, row) {
        json_array_foreach (row, column, cell) {
            const char *text = json_string_value(cell);
            if (column == 0)
                fprintf(file, "%s%*s", text, width - text_width(text), "");
            else
                fprintf(file, "  %*s", (int)json_string_length(json_array_get(json_array_get(rows, 0), column)), text);
        }
        fputc('\n', file);
    }
    if (r->chart[0])
        fprintf(file, "Chart: %s\n", text_printable(r->chart).text);
    fputc('\n', file);
    json_decref(rows);
}

void audit_print(const audit_outcome *outcome, FILE *file) {
    for (size_t i = 0; i < outcome->findings.count; i++) {
        const finding *f = &outcome->findings.items[i];
        fprintf(file, "%s\n  %s\n  Remedy: %s\n", subject_of(f).text, text_printable(f->message).text,
                fault_remedy(f->kind));
        if (f->picture)
            fprintf(file, "  %s\n  Picture: %s\n", saving_of(f).text, text_printable(f->picture).text);
        fputc('\n', file);
    }
    if (outcome->ranking.count)
        print_ranking(&outcome->ranking, file);
    if (outcome->files.count == 1 && !outcome->files.items->chains && !outcome->findings.count)
        fprintf(file, "%s has no levels of detail; lodbench tune makes some.\n",
                text_printable(outcome->files.items->path).text);
    else if (!outcome->findings.count)
        fprintf(file, "Passed: %s.\n", audit_headline(outcome).text);
}

static json_t *finding_to_json(const finding *f) {
    return json_pack("{so so sI ss so ss so sI sI}", "file", json_path(f->file), "mesh", json_printable(f->mesh),
                     "level", (json_int_t)f->level, "kind", fault_name(f->kind), "message", json_printable(f->message),
                     "remedy", fault_remedy(f->kind), "picture", f->picture ? json_path(f->picture) : json_null(),
                     "triangles", (json_int_t)f->triangles, "tune_saves",
                     (json_int_t)greater(f->triangles - f->tuned_triangles, 0));
}

json_t *audit_to_json(const audit_outcome *outcome) {
    const ranking *r = &outcome->ranking;
    json_t *findings = json_array(), *files = json_array(), *ranked = json_array();
    for (size_t i = 0; i < outcome->findings.count; i++)
        json_array_append_new(findings, finding_to_json(&outcome->findings.items[i]));
    for (const audited_file *own = outcome->files.items; own < outcome->files.items + outcome->files.count; own++)
        json_array_append_new(files, json_pack("{so sI sb}", "file", json_path(own->path), "chains",
                                               (json_int_t)own->chains, "passed", !own->findings));
    for (const ranked_chain *own = r->chains; own < r->chains + r->count; own++)
        json_array_append_new(ranked, json_pack("{so sf sf sf sI sI}", "file", json_path(own->path), "triangles",
                                                own->matched.triangles, "flip", own->matched.flip, "pixel_error",
                                                own->matched.pixel_error, "level_count", (json_int_t)own->levels,
                                                "stored_triangles", (json_int_t)own->stored_triangles));
    return json_pack("{sb so so so so}", "passed", !outcome->findings.count, "findings", findings, "files", files,
                     "ranking", ranked, "chart", r->chart[0] ? json_path(r->chart) : json_null());
}

bool audit_write_ci_files(const audit_outcome *outcome, const ci_files *files, problem *p) {
    gate_list gates = {0};
    bool ok = LIST_RESERVE(gates, outcome->findings.count + outcome->files.count);
    for (size_t i = 0; ok && i < outcome->findings.count; i++) {
        const finding *f = &outcome->findings.items[i];
        gate *own = memset(&gates.items[gates.count++], 0, sizeof *own);
        text_append(own->name, sizeof own->name, "%s", subject_of(f).text);
        text_append(own->message, sizeof own->message, "%s. %s %s %s%s%s", own->name, text_printable(f->message).text,
                    fault_remedy(f->kind), saving_of(f).text, f->picture ? " Picture: " : "",
                    f->picture ? text_printable(f->picture).text : "");
    }
    for (const audited_file *file = outcome->files.items; ok && file < outcome->files.items + outcome->files.count;
         file++) {
        if (file->findings)
            continue;
        gate *own = memset(&gates.items[gates.count++], 0, sizeof *own);
        own->passed = true;
        text_append(own->name, sizeof own->name, "%s", text_printable(file->path).text);
        text_append(own->message, sizeof own->message, "%s",
                    file->chains ? "No faults." : "It has no levels of detail.");
    }
    json_t *table = ranking_table(&outcome->ranking);
    ok = (ok || FAIL_MEMORY(p)) && ci_files_write_gates(files, audit_headline(outcome).text, table, &gates, p);
    json_decref(table);
    free(gates.items);
    return ok;
}
