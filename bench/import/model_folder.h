/* Finding the models in a folder. */
#ifndef IMPORT_MODEL_FOLDER_H
#define IMPORT_MODEL_FOLDER_H

#include <jansson.h>

#include "base/problem.h"

/* Adds to a list the paths of those in it and in its folders, in byte order. It leaves out hidden names and a chain's
 * later files. With `readable`, it also leaves out the formats that would only be refused, such as .blend. */
bool model_folder_list(const char *folder, bool readable, json_t *paths, problem *p);

#endif
