#include "world/level_route.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "world/roadmap.h"

#define VIEW_DISTANCE 3.0 /* In radii of what is looked at: it then spans over half of the picture's height. */
#define CLEARANCE 0.1     /* In radii of the smallest such thing. */
#define STEEPEST_LOOK 0.5 /* The sine of how far down the camera looks between views. */
enum {
    SIGHTS = 4,
    MAX_CAMERAS = 32,
    MAX_VIEWS = MAX_CAMERAS + SIGHTS + 3,
    AZIMUTHS = 12,
    LEG_KEYS = 12, /* From one view to the next, not counting corners. */
    POINT_TRIES = 4 * ROADMAP_POINTS
};

typedef enum view_kind {
    VIEW_CAMERA,
    VIEW_NEAR,
    VIEW_FAR
} view_kind;

/* Its eye is the roadmap's point of the same number. */
typedef struct view {
    view_kind kind;
    vec target, up;
} view;

typedef struct planner {
    const contents *contents;
    const scene *scene;
    collision_world collision;
    roadmap map;
    bool trusts_solids; /* Off for a level that is all inside what seems a solid, such as a box used as a room. */
    view views[ROADMAP_POINTS];
    uint32_t view_count, tour[MAX_VIEWS], tour_count;
    LIST(route_key) keys;
} planner;

static bool is_free(planner *pl, vec point) {
    return !collision_is_near(&pl->collision, point, 1.5 * pl->map.clearance) &&
           !(pl->trusts_solids && collision_is_buried(&pl->collision, point));
}

static void add_view(planner *pl, vec eye, view own) {
    assert(pl->view_count == pl->map.count && pl->view_count < MAX_VIEWS);
    pl->map.points[pl->map.count++] = eye;
    pl->views[pl->view_count++] = own;
}

/* Tries all round the target, from the azimuth given outwards. A near view must see it. */
static bool try_view(planner *pl, view_kind kind, vec target, double distance, double azimuth) {
    static const double elevations[] = {15, 35, 3, 60};
    for (size_t i = 0; i < COUNT_OF(elevations) * AZIMUTHS; i++) {
        size_t step = i % AZIMUTHS, turns = (step + 1) / 2;
        double around = azimuth + (step % 2 ? 2 : -2) * PI * (double)turns / AZIMUTHS,
               above = elevations[i / AZIMUTHS] * PI / 180;
        vec way = vec_scale((vec){cos(above) * cos(around), sin(above), cos(above) * sin(around)}, distance),
            eye = vec_add(target, way);
        if ((kind == VIEW_FAR || !collision_blocks(&pl->collision, eye, vec_add(target, vec_scale(way, 0.5)))) &&
            is_free(pl, eye)) {
            add_view(pl, eye, (view){kind, target, {0, 1, 0}});
            return true;
        }
    }
    return false;
}

static double azimuth_of(const contents *all, vec point) {
    return atan2(point.z - all->center.z, point.x - all->center.x);
}

/* The one nearest the middle, and then each that is furthest from those before. */
static void choose_sights(const contents *all, const content_sample *sights[SIGHTS]) {
    for (size_t count = 0; count < SIGHTS; count++) {
        double best = -INFINITY;
        sights[count] = all->samples;
        for (const content_sample *own = all->samples; own < all->samples + CONTENT_SAMPLES; own++) {
            double score = count ? INFINITY : -vec_distance2(own->point, all->center);
            for (size_t i = 0; i < count; i++)
                score = lesser(score, vec_distance2(own->point, sights[i]->point));
            if (score > best && boxes_overlap(all->bounds, (box){own->point, own->point})) {
                best = score;
                sights[count] = own;
            }
        }
    }
}

/* Near views look inwards, so that the rest of the level is behind what they show. */
static void add_views(planner *pl, const content_sample *const sights[SIGHTS]) {
    const contents *all = pl->contents;
    const camera_list *cameras = &pl->scene->level.cameras;
    pl->view_count = pl->map.count = 0;
    for (size_t i = 0; i < cameras->count && i < MAX_CAMERAS; i++) {
        const track_key *key = &cameras->items[i].rest;
        vec eye = {key->eye[0], key->eye[1], key->eye[2]},
            forward = {key->forward[0], key->forward[1], key->forward[2]};
        double reach = greater(sqrt(vec_distance2(eye, all->center)), all->radius / 2);
        add_view(pl, eye,
                 (view){VIEW_CAMERA, vec_add(eye, vec_scale(forward, reach)), {key->up[0], key->up[1], key->up[2]}});
    }
    for (size_t i = 0; i < SIGHTS; i++) {
        double azimuth = azimuth_of(all, sights[i]->point);
        for (int halvings = 0; halvings < 3; halvings++)
            if (try_view(pl, VIEW_NEAR, sights[i]->point, ldexp(VIEW_DISTANCE * sights[i]->size, -halvings), azimuth))
                break;
        if (i % 2) /* One where the contents fill the picture, and one from twice as far. */
            try_view(pl, VIEW_FAR, all->center, (double)(i + 1) * all->radius, azimuth);
    }
}

static vec random_vec(uint64_t *random) {
    double x = random_signed(random), y = random_signed(random);
    return (vec){x, y, random_signed(random)};
}

/* Near the views, among the contents, and all round and above them. */
static void add_waypoints(planner *pl) {
    const contents *all = pl->contents;
    uint64_t random = 1;
    for (uint32_t i = 0; i < POINT_TRIES && pl->map.count < ROADMAP_POINTS; i++) {
        const content_sample *near = &all->samples[hash_word(0, i) % CONTENT_SAMPLES];
        vec by = random_vec(&random), half = vec_scale(vec_sub(all->bounds.max, all->bounds.min), 0.6), point;
        if (i % 4 == 0)
            point = vec_add(all->center, vec_scale((vec){by.x, fabs(by.y), by.z}, 2 * all->radius));
        else if (i % 4 == 1)
            point = vec_add(all->center, (vec){by.x * half.x, by.y * half.y, by.z * half.z});
        else
            point = vec_add(i % 4 == 2 || !pl->view_count ? near->point : pl->map.points[i / 4 % pl->view_count],
                            vec_scale(by, 2 * VIEW_DISTANCE * near->size));
        if (is_free(pl, point))
            pl->map.points[pl->map.count++] = point;
    }
}

static bool can_reach(planner *pl, uint32_t from, uint32_t to) {
    roadmap_path path;
    roadmap_find_path(&pl->map, from, to, &path);
    return path.count > 0;
}

/* Up to its near side. */
static bool can_see(planner *pl, vec eye, const content_sample *sample) {
    vec back = vec_normalize(vec_sub(eye, sample->point), (vec){0});
    return !collision_blocks(&pl->collision, eye, vec_add(sample->point, vec_scale(back, sample->size / 4)));
}

static uint32_t count_seen(planner *pl, const uint32_t *tour, uint32_t count) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < CONTENT_SAMPLES; i++) {
        uint32_t from = 0;
        while (from < count && !can_see(pl, pl->map.points[tour[from]], &pl->contents->samples[i]))
            from++;
        seen += from < count;
    }
    return seen;
}

/* From the first camera; or else through the views that are joined and see the most, be they indoors or out. */
static void choose_tour(planner *pl) {
    bool toured[MAX_VIEWS] = {false};
    pl->tour_count = 0;
    for (uint32_t start = 0, most = 0; start < pl->view_count; start++) {
        uint32_t tour[MAX_VIEWS], count = 0;
        for (uint32_t i = 0; !toured[start] && pl->views[start].kind != VIEW_FAR && i < pl->view_count; i++)
            if (can_reach(pl, start, (start + i) % pl->view_count))
                tour[count++] = (start + i) % pl->view_count;
        for (uint32_t i = 0; i < count; i++)
            toured[tour[i]] = true;
        uint32_t seen = count ? 1 + count_seen(pl, tour, count) : 0;
        if (seen > most) {
            most = seen;
            memcpy(pl->tour, tour, (pl->tour_count = count) * sizeof *tour);
        }
        if (pl->views[start].kind == VIEW_CAMERA)
            return;
    }
}

static uint32_t count_toured(const planner *pl, view_kind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pl->tour_count; i++)
        count += pl->views[pl->tour[i]].kind == kind;
    return count;
}

/* Of the samples in sight, the one that is most nearly at the near distance. */
static vec choose_target(planner *pl, vec eye) {
    vec target = pl->contents->center;
    double least = INFINITY;
    for (const content_sample *own = pl->contents->samples; own < pl->contents->samples + CONTENT_SAMPLES; own++) {
        double miss = fabs(sqrt(vec_distance2(eye, own->point)) / own->size - VIEW_DISTANCE);
        if (miss < least && can_see(pl, eye, own)) {
            least = miss;
            target = own->point;
        }
    }
    return target;
}

/* For a view that was behind a wall: the waypoint that can be reached and is furthest from the other views. */
static bool add_waypoint_view(planner *pl, view_kind kind) {
    const vec *points = pl->map.points;
    uint32_t best = 0;
    double most = 0;
    for (uint32_t i = pl->view_count; i < pl->map.count; i++) {
        double gap =
            kind == VIEW_FAR || boxes_overlap(pl->contents->bounds, (box){points[i], points[i]}) ? INFINITY : 0;
        for (uint32_t k = 0; k < pl->tour_count; k++)
            gap = lesser(gap, vec_distance2(points[i], points[pl->tour[k]]));
        if (gap > most && can_reach(pl, pl->tour[0], i)) {
            most = gap;
            best = i;
        }
    }
    if (most == 0)
        return false;
    assert(pl->tour_count < MAX_VIEWS);
    pl->views[best] =
        (view){kind, kind == VIEW_FAR ? pl->contents->center : choose_target(pl, points[best]), {0, 1, 0}};
    pl->tour[pl->tour_count++] = best;
    return true;
}

static vec mix(vec a, vec b, double share) {
    return vec_add(a, vec_scale(vec_sub(b, a), share));
}

/* `share` is of the way from one view to the next. */
static bool add_key(planner *pl, vec eye, const view *from, const view *to, double share) {
    double turn = share * share * (3 - 2 * share);
    vec look = vec_normalize(vec_sub(mix(from->target, to->target, turn), eye), (vec){0, 0, -1});
    if (share > 0 && look.y < -STEEPEST_LOOK) { /* Passing over its target, it would see nothing but ground. */
        look = vec_normalize((vec){look.x, 0, look.z}, (vec){0, 0, -1});
        look = vec_add(vec_scale(look, sqrt(1 - STEEPEST_LOOK * STEEPEST_LOOK)), (vec){0, -STEEPEST_LOOK, 0});
    }
    route_key key = {0};
    vec_store(eye, key.eye);
    vec_store(vec_add(eye, vec_scale(look, pl->contents->radius)), key.target);
    vec_store(mix(from->up, to->up, turn), key.up);
    return LIST_ADD(pl->keys, key);
}

/* The speed follows the distance from what is looked at, so each size on the screen gets about as many frames. Every
 * corner is a key, or the route would cut it. */
static bool add_leg(planner *pl, uint32_t from, uint32_t to) {
    roadmap_path path;
    roadmap_find_path(&pl->map, from, to, &path);
    const vec *points = pl->map.points;
    const view *a = &pl->views[from], *b = &pl->views[to];
    double total = 0, passed = 0,
           growth = sqrt(vec_distance2(points[to], b->target) / vec_distance2(points[from], a->target));
    for (uint32_t i = 1; i < path.count; i++)
        total += sqrt(vec_distance2(points[path.points[i - 1]], points[path.points[i]]));
    bool ok = add_key(pl, points[from], a, b, 0);
    for (uint32_t i = 1, key = 1; ok && total > 0 && i < path.count; i++) {
        vec start = points[path.points[i - 1]], end = points[path.points[i]];
        double length = sqrt(vec_distance2(start, end));
        for (; ok && key < LEG_KEYS; key++) {
            double time = (double)key / LEG_KEYS,
                   share = fabs(growth - 1) < 1e-3 ? time : (pow(growth, time) - 1) / (growth - 1);
            if (share * total >= passed + length)
                break;
            ok = add_key(pl, mix(start, end, (share * total - passed) / length), a, b, share);
        }
        passed += length;
        ok = ok && (i + 1 == path.count || add_key(pl, end, a, b, passed / total));
    }
    return ok;
}

static void warn_of_lost_cameras(const planner *pl) {
    size_t visited = count_toured(pl, VIEW_CAMERA), count = pl->scene->level.cameras.count;
    if (visited < count)
        load_warn(pl->scene->context,
                  "%s: the route passes through %zu of its %zu cameras; --camera starts it at another",
                  pl->scene->level.path, visited, count);
}

static bool plan(planner *pl) {
    const contents *all = pl->contents;
    const content_sample *sights[SIGHTS];
    choose_sights(all, sights);
    pl->map.clearance = INFINITY;
    for (size_t i = 0; i < SIGHTS; i++)
        pl->map.clearance = lesser(pl->map.clearance, CLEARANCE * sights[i]->size);
    for (int attempt = 0; attempt < 2 && !pl->tour_count; attempt++) {
        pl->trusts_solids = attempt == 0;
        memset(pl->map.lines, 0, sizeof pl->map.lines);
        add_views(pl, sights);
        add_waypoints(pl);
        choose_tour(pl);
    }
    if (!pl->tour_count) /* Nowhere near is open, so it is seen from above all. */
        return add_key(pl, vec_add(all->whole.max, (vec){all->radius, all->radius, all->radius}),
                       &(view){VIEW_FAR, all->center, {0, 1, 0}}, pl->views, 0);
    if (!count_toured(pl, VIEW_FAR))
        add_waypoint_view(pl, VIEW_FAR);
    while (count_toured(pl, VIEW_NEAR) < SIGHTS && add_waypoint_view(pl, VIEW_NEAR))
        continue;
    warn_of_lost_cameras(pl);
    bool ok = true;
    for (uint32_t i = 0; ok && i < pl->tour_count; i++)
        ok = add_leg(pl, pl->tour[i], pl->tour[(i + 1) % pl->tour_count]);
    return ok;
}

bool level_route_create(const world *w, const contents *all, route *r, problem *p) {
    *r = (route){.closed = true, .straight = true, .fov_degrees = 60};
    planner *pl = calloc(1, sizeof *pl);
    if (!pl)
        return FAIL_MEMORY(p);
    pl->contents = all;
    pl->scene = w->scene;
    pl->map.collision = &pl->collision;
    bool ok = collision_create(w, &pl->collision, p) && ((plan(pl) && !pl->collision.failed) || FAIL_MEMORY(p));
    const camera_list *cameras = &w->scene->level.cameras;
    r->keys = pl->keys.items;
    r->count = (uint32_t)pl->keys.count;
    r->near_distance = (float)greater(pl->map.clearance / 4, 2e-6);
    if (cameras->count)
        r->fov_degrees = (float)(cameras->items->fov_y * 180 / PI);
    collision_destroy(&pl->collision);
    free(pl);
    return ok;
}
