/* The cells that one method holds: built ahead of the camera and freed behind it, or there from the start. */
#ifndef STAGE_CELL_SET_H
#define STAGE_CELL_SET_H

#include "platform/worker.h"
#include "scene/motion.h"
#include "stage/list_buffer.h"
#include "stage/resident_cell.h"

#define CELL_SET_MAX_CELLS 64u

/* When cells are built. */
typedef enum load_mode {
    LOAD_ON_DEMAND, /* At once, and only those that are needed: for pictures. */
    LOAD_AT_ONCE,   /* At once, and as far ahead as the memory allows. */
    LOAD_ON_WORKER  /* As far ahead, but on the worker, and uploaded within the budget. */
} load_mode;

/* It must stay in place. */
typedef struct cell_set {
    cell_source def;
    const cell_grid *grid;
    worker worker;
    resident_cell *cells[CELL_SET_MAX_CELLS]; /* In no order, and with gaps. */
    uint32_t capacity;                        /* The cells that the memory holds, with the one being built. */
    resident_cell *building;                  /* The worker's. */
    uint64_t ticket;
    const layout *objects; /* That the draw lists number: the only cell's own, or one of the next two. */
    motion motion;         /* Where a level's nodes move. */
    /* The objects of the cells that are drawn, with a slot to spare: a cell that leaves and one that enters in the same
     * frame never share numbers. */
    layout ring;
    uint32_t slot_count, slot_objects;
    resident_cell *drawn[CELL_GRID_MAX_NEEDED + 1]; /* By slot. */
    cell_span span;                                 /* The cells that should be. */
    lod_report report;                              /* Of cell 0. */
} cell_set;

/* Builds cell 0, to learn how many the memory holds. Destroy the stream even if this fails. */
bool cell_set_create(const cell_source *def, cell_set *s, problem *p);

/* Takes the world's present objects. */
bool cell_set_attach(cell_set *s, problem *p);

/* Moves the objects that nodes carry. */
bool cell_set_move(cell_set *s, double seconds, problem *p);

/* Makes every cell forget its earlier frames. */
void cell_set_reset(cell_set *s);

/* It may be all zeros. */
void cell_set_destroy(cell_set *s);

/* Frees and builds cells for an eye at this z. The budget is in bytes, and only LOAD_ON_WORKER takes from it. */
bool cell_set_load(cell_set *s, float z, load_mode mode, uint64_t *budget, problem *p);

/* Chooses the cells to draw. One that is left out forgets its earlier frames. */
void cell_set_show(cell_set *s, cell_span span);

/* Selects from them. Each that is not there yet counts as late. A selector's list lasts only until its next pass, so
 * the list is joined in the buffer, unless it is a single cell's in the camera's pass, which comes last. */
bool cell_set_select(cell_set *s, const lod_view *view, list_buffer *buffer, lod_draw_list *list, problem *p);

/* The cell that an object of the layout is from, or NULL; and the object's number there. */
const resident_cell *cell_set_find(const cell_set *s, uint32_t object, uint32_t *own_number);

#endif
