#include "run/measure/mesh_shares.h"

#include <string.h>

enum {
    TILE = 8,            /* Pixels. */
    REACH = 8,           /* FLIP's filters spread a difference about this far. */
    COUNTED_FRAMES = 100 /* Along the lap. */
};

bool mesh_errors_create(const stage *reference, uint32_t method_count, mesh_errors *e, problem *p) {
    const renderer_def *target = &reference->def.renderer->def;
    size_t pixels = (size_t)target->width * target->height;
    uint32_t mesh_count = reference->def.world->scene->mesh_count;
    *e = (mesh_errors){.sums = calloc(mesh_count, method_count * sizeof(double)),
                       .mesh_count = mesh_count,
                       .reference.depths = calloc(pixels, sizeof(float)),
                       .own.depths = calloc(pixels, sizeof(float)),
                       .errors = calloc(pixels, sizeof(float))};
    return (e->sums && e->reference.depths && e->own.depths && e->errors) || FAIL_MEMORY(p);
}

void mesh_errors_destroy(mesh_errors *e) {
    image_destroy(&e->reference.meshes);
    image_destroy(&e->own.meshes);
    free(e->reference.depths);
    free(e->own.depths);
    free(e->errors);
    free(e->sums);
    *e = (mesh_errors){0};
}

static tint paint_mesh(const void *objects, const lod_draw *draw, const lod_instance *instance) {
    (void)draw;
    uint32_t number = ((const layout *)objects)->objects[instance->object].model + 1;
    return (tint){{(uint8_t)number, (uint8_t)(number >> 8), (uint8_t)(number >> 16), 255}};
}

/* Numbers cannot be averaged, so each pixel takes its nearest sample. */
static void keep_nearest(const image *numbers, const float *depths, mesh_picture *picture) {
    const image *meshes = &picture->meshes;
    size_t columns = numbers->width / meshes->width, rows = numbers->height / meshes->height;
    for (size_t y = 0; y < numbers->height; y++) {
        for (size_t x = 0; x < numbers->width; x++) {
            size_t from = y * numbers->width + x, to = y / rows * meshes->width + x / columns;
            if ((x % columns || y % rows) && depths[from] <= picture->depths[to])
                continue;
            picture->depths[to] = depths[from];
            meshes->pixels[to] = numbers->pixels[from];
        }
    }
}

bool mesh_picture_draw(stage *s, mesh_picture *picture, problem *p) {
    renderer *r = s->def.renderer;
    if (!renderer_show(r, PURPOSE_TINT, p))
        return false;
    r->paint = paint_mesh;
    r->paint_context = s->layout;
    stage_draw(s);
    r->paint = NULL;
    image numbers = {0};
    float *depths = calloc((size_t)r->target.width * r->target.height, sizeof *depths);
    renderer_wait(r, 0);
    bool ok = (depths || FAIL_MEMORY(p)) && render_target_read(&r->target, &numbers, p) &&
              (picture->meshes.pixels || image_create(r->def.width, r->def.height, &picture->meshes, p));
    if (ok) {
        render_target_read_depths(&r->target, depths);
        keep_nearest(&numbers, depths, picture);
    }
    image_destroy(&numbers);
    free(depths);
    return ok && renderer_show(r, PURPOSE_PICTURE, p);
}

/* Where an outline has moved, the two pictures show different meshes, and it is the nearer that moved. */
static uint32_t culprit_at(const mesh_errors *e, size_t at) {
    const uint8_t *rgb = (e->own.depths[at] > e->reference.depths[at] ? &e->own : &e->reference)->meshes.pixels[at].rgb;
    uint32_t number = rgb[0] | (uint32_t)rgb[1] << 8 | (uint32_t)rgb[2] << 16;
    return number <= e->mesh_count ? number : 0;
}

/* With no `sums` it only adds up the changes. Otherwise each mesh gets `rate` times its own. */
static double visit_changes(const mesh_errors *e, const image *const pair[2], size_t left, size_t top, double *sums,
                            double rate) {
    const image *a = pair[0], *b = pair[1];
    double total = 0;
    for (size_t y = top > REACH ? top - REACH : 0; y < top + TILE + REACH && y < a->height; y++) {
        for (size_t x = left > REACH ? left - REACH : 0; x < left + TILE + REACH && x < a->width; x++) {
            const uint8_t *first = a->pixels[y * a->width + x].rgb, *second = b->pixels[y * a->width + x].rgb;
            int change = abs(first[0] - second[0]) + abs(first[1] - second[1]) + abs(first[2] - second[2]);
            uint32_t culprit = change ? culprit_at(e, y * a->width + x) : 0;
            total += culprit ? change : 0;
            if (sums && culprit)
                sums[culprit - 1] += rate * change;
        }
    }
    return total;
}

/* FLIP also marks the unchanged pixels round a change, so a tile's error goes to the pixels near it that did change. */
void mesh_errors_add(mesh_errors *e, uint32_t method, const image *reference, const image *picture) {
    const image *const pair[2] = {reference, picture};
    for (size_t top = 0; top < picture->height; top += TILE) {
        for (size_t left = 0; left < picture->width; left += TILE) {
            double error = 0;
            for (size_t y = top; y < top + TILE && y < picture->height; y++)
                for (size_t x = left; x < left + TILE && x < picture->width; x++)
                    error += e->errors[y * picture->width + x];
            double changes = error > 0 ? visit_changes(e, pair, left, top, NULL, 0) : 0;
            if (changes > 0)
                visit_changes(e, pair, left, top, &e->sums[(size_t)method * e->mesh_count], error / changes);
        }
    }
}

/* The ground's tiles count as one mesh, after the others. */
static mesh_share *share_of(const scene *s, mesh_share *shares, uint32_t mesh) {
    return &shares[mesh < s->first_tile ? mesh : s->first_tile];
}

static bool count_triangles(stage *s, const interrupt *stop, mesh_share *shares, problem *p) {
    uint32_t count = s->frames < COUNTED_FRAMES ? s->frames : COUNTED_FRAMES;
    bool ok = stage_rewind(s, p);
    for (uint64_t step = 0; ok && step < count; step++) {
        ok = interrupt_check(stop, p) && stage_seek(s, (uint32_t)(step * s->frames / count), p);
        for (const lod_draw *draw = s->list.draws; ok && draw < s->list.draws + s->list.draw_count; draw++)
            for (uint32_t i = draw->first_instance; i < draw->first_instance + draw->instance_count; i++)
                share_of(s->def.world->scene, shares, s->layout->objects[s->list.instances[i].object].model)
                    ->triangle_share += draw->index_count;
    }
    return ok;
}

static int compare_shares(const void *a, const void *b) {
    const mesh_share *x = a, *y = b;
    if (x->error_share > y->error_share || x->error_share < y->error_share)
        return x->error_share > y->error_share ? -1 : 1;
    if (x->triangle_share != y->triangle_share)
        return x->triangle_share > y->triangle_share ? -1 : 1;
    return strcmp(x->name, y->name);
}

/* Turns sums into shares, and leaves out the meshes that no object has. */
static void rank(const scene *s, bool has_errors, mesh_share_list *list, schema_memory *memory) {
    double triangles = 0, error = 0;
    size_t count = s->first_tile + (size_t)1;
    for (size_t i = 0; i < count; i++) {
        triangles += list->items[i].triangle_share;
        error += list->items[i].error_share;
    }
    for (size_t i = 0; i < count; i++) {
        mesh_share own = list->items[i];
        if (own.objects > 0)
            list->items[list->count++] =
                (mesh_share){schema_keep(memory, json_printable(i < s->first_tile ? s->meshes[i].name : "ground")),
                             own.objects, triangles > 0 ? own.triangle_share / triangles : 0,
                             !has_errors ? NAN
                             : error > 0 ? own.error_share / error
                                         : 0};
    }
    qsort(list->items, list->count, sizeof *list->items, compare_shares);
}

bool mesh_shares_measure(stage *stages, const mesh_errors *e, const interrupt *stop, measurements *all, problem *p) {
    const world *w = stages->def.world;
    schema_memory *memory = &all->known.memory;
    for (uint32_t m = 0; m < all->method_count; m++) {
        mesh_share_list list = {schema_allocate(memory, w->scene->first_tile + (size_t)1, sizeof(mesh_share)), 0, 0};
        if (!list.items)
            return FAIL_MEMORY(p);
        for (uint32_t i = 0; i < w->layout.count; i++)
            share_of(w->scene, list.items, w->layout.objects[i].model)->objects++;
        for (uint32_t i = 0; i < e->mesh_count; i++)
            share_of(w->scene, list.items, i)->error_share += e->sums[(size_t)m * e->mesh_count + i];
        if (!count_triangles(&stages[m], stop, list.items, p))
            return false;
        rank(w->scene, e->sums != NULL, &list, memory);
        all->methods[m].known.meshes = list;
    }
    return true;
}
