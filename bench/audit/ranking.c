#include "audit/ranking.h"

#include "report/charts/gnuplot.h"

#define SAME_MODEL 0.05 /* Radii. Tools round and clean the full mesh a little. */
#define WIDEST 32.0     /* The pixel error is moved by no more than this factor. */

bool ranking_check(const examined_chain *first, const examined_chain *other, problem *p) {
    float distance = 0;
    return check_lod(lod_model_distance(first->still, other->at_rest, &distance), NULL, p) &&
           (distance <= SAME_MODEL * first->frame.radius ||
            FAIL(p, STATUS_BAD_INPUT,
                 "%s is not a chain of the same model as %s, at the same place and size; to audit several models, give "
                 "their folder",
                 other->source->path, first->source->path));
}

static int compare_chains(const void *a, const void *b) {
    const ranked_chain *x = a, *y = b;
    const int order = (x->matched.triangles > y->matched.triangles) - (x->matched.triangles < y->matched.triangles);
    return order ? order : strcmp(x->path, y->path);
}

/* Each chain is held against its own full mesh, so that a tool answers for its levels alone. */
bool ranking_measure(examined_chain *chains, path_list paths, ranking *r, problem *p) {
    *r = (ranking){.count = (uint32_t)paths.count, .flip = INFINITY, .viewing = chains->table->viewing};
    const double asked = r->viewing.pixel_error;
    for (uint32_t i = 0; i < r->count; i++) {
        ranked_chain *own = &r->chains[i];
        const judged_chain judged = chains[i].judged;
        *own = (ranked_chain){.path = paths.items[i], .levels = judged.count};
        for (uint32_t level = 0; level < judged.count; level++)
            own->stored_triangles += judged.levels[level].triangles;
        for (uint32_t k = 0; k < RANKING_POINTS; k++) {
            own->curve[k].pixel_error = ldexp(asked, (int)k - (int)RANKING_POINTS / 2);
            if (!tradeoff_measure(&chains[i].reference, judged, &own->curve[k], p))
                return false;
        }
        const double flip = own->curve[RANKING_POINTS / 2].flip;
        r->flip = flip > 0 ? lesser(r->flip, flip) : r->flip;
    }
    r->flip = isinf(r->flip) ? 0 : r->flip;
    for (uint32_t i = 0; i < r->count; i++)
        if (!tradeoff_match(&chains[i].reference, chains[i].judged, r->flip,
                            (range){asked / WIDEST, asked * WIDEST, false}, &r->chains[i].matched, p))
            return false;
    qsort(r->chains, r->count, sizeof *r->chains, compare_chains);
    return true;
}

static void write_point(const tradeoff_point *point, FILE *file) {
    fprintf(file, "%g %g\n", point->flip, point->triangles);
}

bool ranking_draw(ranking *r, const char *folder, problem *p) {
    char path[PATH_SIZE], subheading[128];
    snprintf(subheading, sizeof subheading, "%ux%u at %g degrees; the points are %g to %g px of error",
             r->viewing.width, r->viewing.height, r->viewing.fov_degrees, r->chains->curve->pixel_error,
             r->chains->curve[RANKING_POINTS - 1].pixel_error);
    chart c;
    if (!path_join(path, folder, "ranking", p) || !chart_open(&c, "Triangles against image error", subheading, p))
        return false;
    json_t *labels = json_array(), *written = json_array();
    for (uint32_t i = 0; i < r->count; i++)
        json_array_append_new(labels, json_printable(r->chains[i].path));
    chart_set_labels(&c, labels);
    fprintf(c.file, "equal = %g\n$data << EOD\n", r->flip);
    for (const ranked_chain *own = r->chains; own < r->chains + r->count; own++) {
        for (uint32_t k = 0; k < RANKING_POINTS; k++)
            write_point(&own->curve[k], c.file);
        fputs("\n\n", c.file);
        write_point(&own->matched, c.file);
        fputs("\n\n", c.file);
    }
    fputs("EOD\n", c.file);
    const bool ok = chart_finish(&c, "ranking", path, written, p) && path_join(r->chart, folder, "ranking.png", p);
    json_decref(labels);
    json_decref(written);
    return ok;
}
