/* Trees and bushes. Each stands on the origin and is about 1 high. */
#ifndef GENERATORS_TREE_H
#define GENERATORS_TREE_H

#include "generators.h"

/* The materials of a tree's vertices. Cards are two-sided, and cut out by their texture's alpha. */
enum {
    TREE_WOOD,
    TREE_CARDS
};

#define TREE_TEXTURE_SIDE 128u
#define TREE_ALPHA_CUTOFF 0.5f

extern const shape_kind shape_tree;

/* Paints the cards' texture: TREE_TEXTURE_SIDE squared texels of sRGB and alpha, top row first. */
void tree_paint(tree_species species, uint32_t seed, uint8_t *texels);

#endif
