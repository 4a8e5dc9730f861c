#include <math.h>

#include "base/hash.h"
#include "report/page/page_parts.h"
#include "report/page/picture.h"

#define JPEG_BYTES_PER_PIXEL 0.2 /* A little more than the forest's frames and maps take. */
#define LEAST_WIDTH 320.0        /* In pixels. Pictures shrink no further, whatever the budget. */

enum {
    METHOD,
    REFERENCE,
    MAP,
    KINDS
};

typedef struct gallery {
    const page *pg;
    size_t number;
    uint32_t shrink;                             /* As for picture_write_address. */
    uint64_t hashes[KINDS * RESULT_MAX_METHODS]; /* Of the pictures written so far. */
    size_t count;
} gallery;

/* Frames stay exact while they fit, since JPEG's own errors could pass for a method's. */
static uint32_t choose_shrink(const summary *s, const char *folder, size_t budget) {
    const method_list *methods = &s->methods;
    double width = s->settings.size[0];
    double jpeg = JPEG_BYTES_PER_PIXEL * width * s->settings.size[1], exact = 0;
    for (const method_summary *method = methods->items; method < methods->items + methods->count; method++)
        exact += jpeg + (double)picture_size(folder, method->quality.images.method) +
                 (double)picture_size(folder, method->quality.images.reference);
    if (exact <= (double)budget)
        return 0;
    double wanted = ceil(sqrt(jpeg * KINDS * (double)methods->count / (double)budget));
    return (uint32_t)fmax(1, fmin(wanted, fmin(width, UINT16_MAX) / LEAST_WIDTH));
}

/* As SVG, which unlike <img> can show a picture again without its bytes: methods often share a reference. */
static void write_picture(gallery *g, const picture *pic, size_t kind, const char *label) {
    static const char *const classes[KINDS] = {"own", "reference", "map"};
    static const char *const titles[KINDS] = {"Worst frame of", "Reference for", "Error map of"};
    FILE *file = g->pg->file;
    size_t width = pic->decoded.width, height = pic->decoded.height, place = 0;
    uint64_t hash = hash_bytes(0, pic->png.bytes, pic->png.size);
    while (place < g->count && g->hashes[place] != hash)
        place++;
    html(file, "<svg class=\"%s\" viewBox=\"0 0 %zu %zu\" role=\"img\" aria-label=\"%s %s\">", classes[kind], width,
         height, titles[kind], label);
    if (place < g->count) {
        html(file, "<use href=\"#picture-%zu-%zu\"/></svg>\n", g->number, place);
        return;
    }
    g->hashes[g->count++] = hash;
    html(file, "<image id=\"picture-%zu-%zu\" width=\"%zu\" height=\"%zu\" href=\"", g->number, place, width, height);
    picture_write_address(pic, kind == MAP && !g->shrink ? 1 : g->shrink, file);
    fputs("\"/></svg>\n", file);
}

static void write_slider(gallery *g, const picture pictures[KINDS], const char *label) {
    fputs("<div class=\"slider\"><div class=\"pair\">\n", g->pg->file);
    write_picture(g, &pictures[REFERENCE], REFERENCE, label);
    write_picture(g, &pictures[METHOD], METHOD, label);
    html(g->pg->file,
         "</div><input type=\"range\" min=\"0\" max=\"100\" value=\"50\" "
         "aria-label=\"Percent of the picture that shows %s, and not the reference\">\n"
         "<p class=\"sides\"><span>%s</span><span>reference</span></p></div>\n",
         label, label);
}

static void write_method(gallery *g, const method_summary *method, const char *folder) {
    FILE *file = g->pg->file;
    const char *label = method->label;
    const picture_names *images = &method->quality.images;
    const char *const names[KINDS] = {images->method, images->reference, images->flip};
    picture pictures[KINDS];
    bool found[KINDS];
    for (size_t kind = 0; kind < KINDS; kind++)
        found[kind] = picture_load(folder, names[kind], &pictures[kind]);
    fputs("<figure class=\"frame\"><figcaption><b>", file);
    html_method(file, g->pg->methods, label);
    html(file, "</b><small>frame %.0f, mean FLIP %.5f</small></figcaption>\n", method->quality.worst_frame,
         method->quality.flip_max);
    if (found[METHOD] && found[REFERENCE])
        write_slider(g, pictures, label);
    else if (found[METHOD])
        write_picture(g, &pictures[METHOD], METHOD, label);
    if (found[MAP]) {
        fputs("<div>", file);
        write_picture(g, &pictures[MAP], MAP, label);
        fputs("<p class=\"sides\">error map</p></div>\n", file);
    }
    if (!images->method) {
        fputs("<p class=\"caveat\">The run saved no pictures of it.</p>\n", file);
    } else if (!found[METHOD] || !found[REFERENCE] || !found[MAP]) {
        fputs("<p class=\"caveat\">Pictures are missing from the result’s folder, or cannot be read.</p>\n", file);
        inform("warning: pictures of %s are missing from %s, or cannot be read", label, folder);
    }
    fputs("</figure>\n", file);
    for (size_t kind = 0; kind < KINDS; kind++)
        picture_destroy(&pictures[kind]);
}

void page_frames(const page *pg, const summary *s, const char *folder, size_t number, size_t budget) {
    const method_list *methods = &s->methods;
    if (!method_has_quality(methods->items)) {
        fputs("<p>There are none, since the image error was not measured.</p>\n", pg->file);
        return;
    }
    gallery g = {.pg = pg, .number = number, .shrink = choose_shrink(s, folder, budget)};
    html(pg->file,
         "<p>Drag across a picture, or use its slider’s arrow keys, to compare it with the full meshes. Error maps run "
         "from black, for none, through purple and orange to white. %s</p>\n",
         g.shrink ? "To keep this file small the pictures are reduced and lossy; the result’s folder has them exact."
                  : "The frames are exact.");
    for (const method_summary *method = methods->items; method < methods->items + methods->count; method++)
        if (method_has_quality(method))
            write_method(&g, method, folder);
}
