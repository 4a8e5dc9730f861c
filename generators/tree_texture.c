/* A card's picture: a spray of leaves or of needles on a stalk that starts at the bottom. */
#include <math.h>
#include <string.h>

#include "simplex.h"
#include "tree.h"

/* Pointed at both ends. Lengths are shares of the picture's side, with y up, and the angle is from straight up. */
typedef struct blade {
    float x, y, angle, length, width;
    float color[3]; /* 0 to 255. */
} blade;

static void paint_blade(blade b, uint8_t *texels) {
    const float side = TREE_TEXTURE_SIDE, dx = sinf(b.angle), dy = cosf(b.angle), margin = b.width + 1 / side;
    const float ends[2][2] = {{b.x, b.x + dx * b.length}, {1 - b.y, 1 - b.y - dy * b.length}};
    int low[2], high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = (int)fmaxf((fminf(ends[axis][0], ends[axis][1]) - margin) * side, 0);
        high[axis] = (int)fminf((fmaxf(ends[axis][0], ends[axis][1]) + margin) * side, side - 1);
    }
    for (int row = low[1]; row <= high[1]; row++) {
        for (int column = low[0]; column <= high[0]; column++) {
            float x = ((float)column + 0.5f) / side - b.x, y = 1 - ((float)row + 0.5f) / side - b.y;
            float t = (x * dx + y * dy) / b.length, across = x * dy - y * dx;
            float outline = t > 0 && t < 1 ? 1.3f * b.width * sqrtf(t) * (1 - t) : -1;
            float cover = fminf((outline - fabsf(across)) * side + 0.5f, 1); /* The edge is a texel wide. */
            if (cover <= 0)
                continue;
            uint8_t *texel = &texels[4 * ((size_t)row * TREE_TEXTURE_SIDE + (size_t)column)];
            float below = (1 - cover) * (float)texel[3] / 255, shade = (across > 0 ? 0.88f : 1) * (0.85f + 0.15f * t);
            for (int i = 0; i < 3; i++)
                texel[i] = (uint8_t)((b.color[i] * shade * cover + (float)texel[i] * below) / (cover + below));
            texel[3] = (uint8_t)lroundf(255 * (cover + below));
        }
    }
}

/* A blade that starts `share` of the way along another, turned from it, in a seeded shade of the pattern's colour. */
static blade sprout(const blade *parent, float share, float turn, blade pattern, uint32_t *random) {
    pattern.x = parent->x + sinf(parent->angle) * parent->length * share;
    pattern.y = parent->y + cosf(parent->angle) * parent->length * share;
    pattern.angle = parent->angle + turn * (0.8f + 0.4f * next_share(random));
    pattern.length *= 0.85f + 0.15f * next_share(random);
    float shade = 0.8f + 0.2f * next_share(random);
    for (int i = 0; i < 3; i++)
        pattern.color[i] *= shade;
    pattern.color[0] *= 0.85f + 0.15f * next_share(random);
    return pattern;
}

void tree_paint(tree_species species, uint32_t seed, uint8_t *texels) {
    static const struct {
        blade leaf;
        int count; /* On each shoot. */
        float turn;
    } sprays[] = {[TREE_BROADLEAF] = {{.length = 0.25f, .width = 0.14f, .color = {150, 200, 80}}, 4, 0.9f},
                  [TREE_CONIFER] = {{.length = 0.15f, .width = 0.028f, .color = {88, 150, 100}}, 26, 0.7f},
                  [TREE_BUSH] = {{.length = 0.19f, .width = 0.095f, .color = {140, 190, 88}}, 7, 1.0f}};
    /* Where each shoot leaves the stalk, its turn and its length. */
    static const float shoots[][3] = {
        {0.1f, 1.1f, 0.3f}, {0.14f, -1.1f, 0.3f}, {0.5f, 0.65f, 0.42f}, {0.55f, -0.65f, 0.42f}, {0.75f, 0, 0.3f}};
    memset(texels, 0, (size_t)4 * TREE_TEXTURE_SIDE * TREE_TEXTURE_SIDE);
    uint32_t random = mix_bits(seed, species + 16);
    blade stalk = {0.5f, 0.02f, 0, 0.65f, 0.022f, {110, 90, 60}};
    paint_blade(stalk, texels);
    for (size_t i = 0; i < sizeof shoots / sizeof *shoots; i++) {
        blade shoot = stalk;
        shoot.length = shoots[i][2];
        shoot = sprout(&stalk, shoots[i][0], shoots[i][1], shoot, &random);
        paint_blade(shoot, texels);
        for (int leaf = 1, count = sprays[species].count; leaf <= count; leaf++) {
            float turn = leaf == count ? 0 : leaf % 2 ? sprays[species].turn : -sprays[species].turn;
            paint_blade(sprout(&shoot, 0.85f * (float)leaf / (float)count, turn, sprays[species].leaf, &random),
                        texels);
        }
    }
}
