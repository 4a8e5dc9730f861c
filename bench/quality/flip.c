/* The pictures are worked in tiles that fit the cache. Every filter is two passes along one axis each, and every inner
 * loop runs along a row of fixed length, for the compiler to vectorise. */
#include "quality/flip.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "quality/fast_math.h"

#define PIXELS_PER_DEGREE 67.0
#define PI 3.141592653589793
#define FEATURE_DEGREES 0.082
#define COLOR_POWER 0.7f
#define COLOR_KNEE 0.4f  /* Differences up to this share of the greatest */
#define KNEE_ERROR 0.95f /* take up this much of the error's range. */

/* The same arithmetic in wider registers, chosen at run time: before ThreadSanitizer has started, so not with it. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__) &&                           \
    !defined(__SANITIZE_THREAD__)
#define WIDE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define WIDE
#endif

enum {
    TILE = 2 * FLIP_PATCH,
    MARGIN = 10, /* The widest filter's radius. */
    SPAN = TILE + 2 * MARGIN
};

enum {
    LUMINANCE,
    RED_GREEN,
    BLUE_YELLOW,
    CHANNELS
};

/* Blue-yellow's contrast sensitivity is a sum of two Gaussians. The last three find features in the luminance. */
enum {
    BLUR_LUMINANCE,
    BLUR_RED_GREEN,
    BLUR_BLUE_WIDE,
    BLUR_BLUE_NARROW,
    SMOOTH,
    EDGE,
    POINT,
    KERNELS
};

typedef struct kernel {
    int radius;
    float taps[2 * MARGIN + 1];
} kernel;

typedef struct comparison {
    flip_def def;
    float linear[256];
    kernel kernels[KERNELS];
    float wide_share;     /* Of blue-yellow's two Gaussians. */
    float greatest_color; /* Between green and blue. */
    struct band *bands;   /* One for each row of tiles. */
} comparison;

typedef struct band {
    double sum, max, worst_patch;
    bool failed;
} band;

/* One picture's tile after the passes along x. */
typedef struct filtered {
    float rows[KERNELS][SPAN][TILE];
} filtered;

/* One picture's row after both passes. */
typedef struct percept {
    float lab[3][TILE], edge[TILE], point[TILE];
} percept;

/* Linear sRGB to XYZ over the white point's, and back. */
static const float to_xyz[3][3] = {
    {0.4338954f, 0.3762424f, 0.1898622f}, {0.2126368f, 0.7151830f, 0.0721802f}, {0.0177524f, 0.1094656f, 0.8727819f}};
static const float to_rgb[3][3] = {{3.0803420f, -1.5373990f, -0.5429430f},
                                   {-0.9211784f, 1.8759300f, 0.0452484f},
                                   {0.0528813f, -0.2040112f, 1.1511299f}};

static float dot3(const float row[3], float a, float b, float c) {
    return row[0] * a + row[1] * b + row[2] * c;
}

static float lab_curve(float t) {
    float root = fast_pow(t, 1 / 3.0f);
    return t > 216 / 24389.0f ? root : t * (841 / 108.0f) + 4 / 29.0f;
}

/* L*a*b* with Hunt's adjustment: colours differ less in the dark. */
static inline void store_lab(float r, float g, float b, percept *out, int x) {
    float fx = lab_curve(dot3(to_xyz[0], r, g, b)), fy = lab_curve(dot3(to_xyz[1], r, g, b));
    float fz = lab_curve(dot3(to_xyz[2], r, g, b)), lightness = 116 * fy - 16;
    out->lab[0][x] = lightness;
    out->lab[1][x] = 5 * lightness * (fx - fy);
    out->lab[2][x] = 2 * lightness * (fy - fz);
}

/* The HyAB distance, compressed. */
static inline float color_difference(const percept *a, const percept *b, int x) {
    float da = a->lab[1][x] - b->lab[1][x], db = a->lab[2][x] - b->lab[2][x];
    return fast_pow(fabsf(a->lab[0][x] - b->lab[0][x]) + sqrtf(da * da + db * db), COLOR_POWER);
}

/* A Gaussian, or its first or second derivative, whose positive taps sum to 1 and negative ones to -1. Returns what the
 * positive ones summed to. */
static double make_kernel(kernel *k, double deviation, int radius, int derivative) {
    double taps[2 * MARGIN + 1], sums[2] = {0};
    for (int i = 0; i <= 2 * radius; i++) {
        double x = (i - radius) / deviation;
        taps[i] = exp(-x * x / 2) * (derivative == 0 ? 1 : derivative == 1 ? -x : x * x - 1);
        sums[taps[i] < 0] += fabs(taps[i]);
    }
    k->radius = radius;
    for (int i = 0; i <= 2 * radius; i++)
        k->taps[i] = (float)(taps[i] / sums[taps[i] < 0]);
    return sums[0];
}

static void prepare(comparison *c) {
    for (int i = 0; i < 256; i++)
        c->linear[i] = (float)(i <= 10 ? i / 255.0 / 12.92 : pow((i / 255.0 + 0.055) / 1.055, 2.4));
    /* The paper's a and b for each Gaussian. The narrow ones are below a millionth beyond five pixels. */
    const double a[] = {1, 1, 34.1, 13.5}, b[] = {0.0047, 0.0053, 0.04, 0.025};
    double weights[4];
    for (int i = 0; i < 4; i++) {
        double sum =
            make_kernel(&c->kernels[i], sqrt(b[i] / 2) / PI * PIXELS_PER_DEGREE, i < BLUR_BLUE_WIDE ? 5 : MARGIN, 0);
        weights[i] = a[i] / sqrt(b[i]) * sum * sum;
    }
    c->wide_share = (float)(weights[BLUR_BLUE_WIDE] / (weights[BLUR_BLUE_WIDE] + weights[BLUR_BLUE_NARROW]));
    double deviation = FEATURE_DEGREES / 2 * PIXELS_PER_DEGREE;
    for (int derivative = 0; derivative < 3; derivative++)
        make_kernel(&c->kernels[SMOOTH + derivative], deviation, (int)ceil(3 * deviation), derivative);
    percept green, blue;
    store_lab(0, 1, 0, &green, 0);
    store_lab(0, 0, 1, &blue, 0);
    c->greatest_color = color_difference(&green, &blue, 0);
}

/* `center` is the first output's own input, and `stride` the distance between taps. */
static inline void convolve(const kernel *k, const float *center, ptrdiff_t stride, float *restrict out) {
    float sums[TILE] = {0};
    for (int tap = -k->radius; tap <= k->radius; tap++)
        for (int x = 0; x < TILE; x++)
            sums[x] += k->taps[tap + k->radius] * center[tap * stride + x];
    memcpy(out, sums, sizeof sums);
}

/* Beyond the picture, its edge repeats. */
static size_t clamp_index(int index, uint32_t size) {
    return index < 0 ? 0 : (uint32_t)index >= size ? size - 1 : (size_t)index;
}

WIDE static void filter_along_x(const comparison *c, const image *picture, int left, int top, filtered *out) {
    static const int sources[KERNELS] = {LUMINANCE, RED_GREEN, BLUE_YELLOW, BLUE_YELLOW,
                                         LUMINANCE, LUMINANCE, LUMINANCE};
    for (int y = 0; y < SPAN; y++) {
        const pixel *row = picture->pixels + clamp_index(top - MARGIN + y, picture->height) * picture->width;
        float rgb[3][SPAN], opponent[CHANNELS][SPAN];
        for (int x = 0; x < SPAN; x++)
            for (int channel = 0; channel < 3; channel++)
                rgb[channel][x] = c->linear[row[clamp_index(left - MARGIN + x, picture->width)].rgb[channel]];
        for (int x = 0; x < SPAN; x++) { /* YyCxCz without its scales, which linear filters do not notice. */
            opponent[LUMINANCE][x] = dot3(to_xyz[1], rgb[0][x], rgb[1][x], rgb[2][x]);
            opponent[RED_GREEN][x] = dot3(to_xyz[0], rgb[0][x], rgb[1][x], rgb[2][x]) - opponent[LUMINANCE][x];
            opponent[BLUE_YELLOW][x] = dot3(to_xyz[2], rgb[0][x], rgb[1][x], rgb[2][x]) - opponent[LUMINANCE][x];
        }
        for (int k = 0; k < KERNELS; k++)
            convolve(&c->kernels[k], opponent[sources[k]] + MARGIN, 1, out->rows[k][y]);
    }
}

WIDE static void perceive_row(const comparison *c, const filtered *in, int y, percept *restrict out) {
    /* Each pass down the columns: its kernel, and the one that went along the rows. */
    static const int passes[8][2] = {{BLUR_LUMINANCE, BLUR_LUMINANCE},
                                     {BLUR_RED_GREEN, BLUR_RED_GREEN},
                                     {BLUR_BLUE_WIDE, BLUR_BLUE_WIDE},
                                     {BLUR_BLUE_NARROW, BLUR_BLUE_NARROW},
                                     {SMOOTH, EDGE},
                                     {EDGE, SMOOTH},
                                     {SMOOTH, POINT},
                                     {POINT, SMOOTH}};
    float v[8][TILE], wide = c->wide_share;
    for (int i = 0; i < 8; i++)
        convolve(&c->kernels[passes[i][0]], (const float *)in->rows[passes[i][1]] + (ptrdiff_t)(y + MARGIN) * TILE,
                 TILE, v[i]);
    for (int x = 0; x < TILE; x++) {
        float cy = v[0][x], cx = cy + v[1][x], cz = cy + wide * v[2][x] + (1 - wide) * v[3][x];
        store_lab(float_min(float_max(dot3(to_rgb[0], cx, cy, cz), 0), 1),
                  float_min(float_max(dot3(to_rgb[1], cx, cy, cz), 0), 1),
                  float_min(float_max(dot3(to_rgb[2], cx, cy, cz), 0), 1), out, x);
        out->edge[x] = sqrtf(v[4][x] * v[4][x] + v[5][x] * v[5][x]);
        out->point[x] = sqrtf(v[6][x] * v[6][x] + v[7][x] * v[7][x]);
    }
}

WIDE static void combine_row(const comparison *c, const percept *a, const percept *b, float *restrict errors) {
    float knee = COLOR_KNEE * c->greatest_color, above_knee = (1 - KNEE_ERROR) / (c->greatest_color - knee);
    for (int x = 0; x < TILE; x++) {
        float color = color_difference(a, b, x);
        color = color < knee ? color * (KNEE_ERROR / knee) : KNEE_ERROR + (color - knee) * above_knee;
        float feature = float_max(fabsf(a->edge[x] - b->edge[x]), fabsf(a->point[x] - b->point[x]));
        errors[x] = float_min(fast_pow(color, 1 - sqrtf(feature * 0.707106781f)), 1);
    }
}

static bool tiles_are_equal(const flip_def *def, int left, int top) {
    uint32_t width = def->test->width, height = def->test->height;
    size_t first = clamp_index(left - MARGIN, width), count = clamp_index(left + TILE + MARGIN - 1, width) + 1 - first;
    for (size_t y = clamp_index(top - MARGIN, height); y <= clamp_index(top + TILE + MARGIN - 1, height); y++)
        if (memcmp(def->reference->pixels + y * width + first, def->test->pixels + y * width + first,
                   count * sizeof(pixel)) != 0)
            return false;
    return true;
}

static pixel heat(float error) {
    static const float stops[6][3] = {{0, 0, 0},      {70, 20, 110},  {170, 45, 110},
                                      {240, 110, 60}, {255, 200, 90}, {255, 255, 235}};
    int stop = (int)float_min(5 * error, 4);
    pixel color = {.opaque = 255};
    for (int i = 0; i < 3; i++)
        color.rgb[i] =
            (uint8_t)(stops[stop][i] + (stops[stop + 1][i] - stops[stop][i]) * (5 * error - (float)stop) + 0.5f);
    return color;
}

static void compare_tile(const comparison *c, filtered scratch[2], int left, int top, band *totals) {
    const flip_def *def = &c->def;
    int width = (int)fmin(TILE, (int)def->test->width - left), height = (int)fmin(TILE, (int)def->test->height - top);
    filter_along_x(c, def->reference, left, top, &scratch[0]);
    filter_along_x(c, def->test, left, top, &scratch[1]);
    float column_sums[2][TILE] = {0}, column_maxima[TILE] = {0};
    for (int y = 0; y < height; y++) {
        percept seen[2];
        float errors[TILE];
        perceive_row(c, &scratch[0], y, &seen[0]);
        perceive_row(c, &scratch[1], y, &seen[1]);
        combine_row(c, &seen[0], &seen[1], errors);
        for (int x = 0; x < TILE; x++) {
            column_sums[y / FLIP_PATCH][x] += errors[x];
            column_maxima[x] = float_max(column_maxima[x], errors[x]);
        }
        if (def->errors)
            memcpy(&def->errors[(size_t)(top + y) * def->test->width + (size_t)left], errors,
                   (size_t)width * sizeof *errors);
        for (int x = 0; def->map && x < width; x++)
            def->map->pixels[(size_t)(top + y) * def->map->width + (size_t)(left + x)] = heat(errors[x]);
    }
    double patches[2][2] = {0};
    for (int x = 0; x < width; x++) {
        totals->max = fmax(totals->max, column_maxima[x]);
        for (int row = 0; row < 2; row++)
            patches[row][x / FLIP_PATCH] += column_sums[row][x];
    }
    /* A square cut off by the picture's edge counts as whole, or a few pixels there could outweigh any other. */
    for (int i = 0; i < 4; i++) {
        totals->sum += patches[i / 2][i % 2];
        totals->worst_patch = fmax(totals->worst_patch, patches[i / 2][i % 2] / (FLIP_PATCH * FLIP_PATCH));
    }
}

static void compare_band(void *context, uint32_t index) {
    const comparison *c = context;
    filtered *scratch = malloc(2 * sizeof *scratch);
    c->bands[index].failed = !scratch;
    for (int left = 0; scratch && left < (int)c->def.test->width; left += TILE)
        if (!tiles_are_equal(&c->def, left, (int)index * TILE))
            compare_tile(c, scratch, left, (int)index * TILE, &c->bands[index]);
    free(scratch);
}

bool flip_compare(const flip_def *def, flip_score *score, problem *p) {
    uint32_t width = def->test->width, height = def->test->height, count = (height + TILE - 1) / TILE;
    if (def->map && !image_create(width, height, def->map, p))
        return false;
    comparison c = {.def = *def, .bands = calloc(count, sizeof(band))};
    if (!c.bands)
        return FAIL_MEMORY(p);
    prepare(&c);
    if (def->parallel.run)
        def->parallel.run(def->parallel.user, count, compare_band, &c);
    bool failed = false;
    *score = (flip_score){0};
    for (uint32_t i = 0; i < count; i++) {
        if (!def->parallel.run)
            compare_band(&c, i);
        score->mean += c.bands[i].sum / ((double)width * height);
        score->max = fmax(score->max, c.bands[i].max);
        score->worst_patch = fmax(score->worst_patch, c.bands[i].worst_patch);
        failed |= c.bands[i].failed;
    }
    free(c.bands);
    return !failed || FAIL_MEMORY(p);
}
