#include "cli/arguments.h"

#include "scene/scene.h"
#include "stage/spec.h"

#define FIELD(kind, member) .type = (kind), .offset = offsetof(arguments, member)
#define FOR_SCENES (FOR_RUN | FOR_SHOT)

/* `shot` takes all of a run's settings, so that one command line serves for both. */
// clang-format off
static const flag flags[] = {
    {"--scene", "NAME|FILE", "a built-in scene or a scene file", "forest", "scene",
     FIELD(FLAG_TEXT, scene), .commands = FOR_SCENES},
    {"--copies", "N", "how many times the scene's area is laid out (default: the scene's)", NULL, "copies",
     FIELD(FLAG_COUNT, copies), .min = 1, .max = SCENE_MAX_OBJECTS, .commands = FOR_SCENES},
    {"--model", "FILE", "an OBJ, PLY, STL or glTF model for the crowd scene, which it implies", NULL, "model",
     FIELD(FLAG_TEXT, model), .commands = FOR_SCENES},
    {"--methods", "SPEC,...", "the methods to compare, such as dlod:fade=on,clod (default: the scene's)", NULL, NULL,
     FIELD(FLAG_TEXT, methods), .commands = FOR_RUN},
    {"--method", "SPEC", "the method, such as dlod:levels=5", NULL, NULL,
     FIELD(FLAG_TEXT, method), .commands = FOR_SHOT | FOR_SIMPLIFY, .required_by = FOR_SHOT | FOR_SIMPLIFY},
    {"--frame", "N", "the frame to draw, counted from 0", "0", NULL,
     FIELD(FLAG_COUNT, frame), .max = SCENE_MAX_FRAMES - 1, .commands = FOR_SHOT},
    {"--frames", "N", "frames in a lap: the whole route in N equal steps (default: the scene's)", NULL, "frames",
     FIELD(FLAG_COUNT, frames), .min = 1, .max = SCENE_MAX_FRAMES, .commands = FOR_SCENES},
    {"--warmup", "N", "frames drawn first and not counted", "30", "warmup",
     FIELD(FLAG_COUNT, warmup), .max = SCENE_MAX_FRAMES, .commands = FOR_SCENES},
    {"--laps", "N", "laps to measure (default: 3, more if a method got under 5 s)", NULL, "laps",
     FIELD(FLAG_COUNT, laps), .min = 1, .max = 100000, .commands = FOR_SCENES},
    {"--duration", "S", "measure whole laps until every method has had S seconds", NULL, "duration",
     FIELD(FLAG_NUMBER, duration), .min = 0.001, .max = 86400, .commands = FOR_SCENES},
    {"--quick", NULL, "a first look in about 20 s: one short lap at 640x360", NULL, NULL,
     FIELD(FLAG_SWITCH, quick), .commands = FOR_SCENES},
    {"--size", "WxH", "the picture's size in pixels", "1280x720", NULL,
     FIELD(FLAG_SIZE, size), .min = 1, .max = 16384, .commands = FOR_SCENES},
    {"--policy", "error|distance", "what chooses the detail", "error", "policy",
     FIELD(FLAG_CHOICE, policy), .commands = FOR_SCENES},
    {"--triangles", "N", "the most triangles to keep", NULL, NULL,
     FIELD(FLAG_COUNT, triangles), .min = 1, .max = UINT32_MAX, .commands = FOR_SIMPLIFY},
    {"--eye", "X,Y,Z", "keep what would be drawn for an eye here, 720 pixels high at 60 degrees", NULL, NULL,
     FIELD(FLAG_POINT, eye), .min = -1e15, .max = 1e15, .commands = FOR_SIMPLIFY},
    {"--pixel-error", "PX", "the projected error allowed; 0 keeps the full mesh", "1", "pixel_error",
     FIELD(FLAG_NUMBER, pixel_error), .max = SPEC_MAX_PIXEL_ERROR, .commands = FOR_SCENES | FOR_SIMPLIFY},
    {"--resolution", "N", "vertices along a cube's edge, or round a cone's rim", NULL, NULL,
     FIELD(FLAG_COUNT, resolution), .min = 1, .max = SHAPE_MAX_RESOLUTION, .commands = FOR_GENERATE,
     .required_by = FOR_GENERATE},
    {"--roughness", "R", "the most that noise moves a point, as a share of the radius", "0", NULL,
     FIELD(FLAG_NUMBER, roughness), .max = SHAPE_MAX_ROUGHNESS, .commands = FOR_GENERATE},
    {"--frequency", "F", "the largest bumps in each unit of length", "1.5", NULL,
     FIELD(FLAG_NUMBER, frequency), .min = SHAPE_MIN_FREQUENCY, .max = SHAPE_MAX_FREQUENCY, .commands = FOR_GENERATE},
    {"--octaves", "N", "layers of noise, each with bumps half the size", "4", NULL,
     FIELD(FLAG_COUNT, octaves), .min = 1, .max = SHAPE_MAX_OCTAVES, .commands = FOR_GENERATE},
    {"--seed", "N", "the seed of all noise and variation", "1", "seed",
     FIELD(FLAG_COUNT, seed), .max = UINT32_MAX, .commands = FOR_SCENES | FOR_GENERATE},
    {"--in-flight", "1|2", "2 overlaps CPU and GPU as a game does (default: 2 on hardware, else 1)", NULL, "in_flight",
     FIELD(FLAG_COUNT, in_flight), .min = 1, .max = 2, .commands = FOR_SCENES},
    {"--window", NULL, "show the frames in a window, with vsync off", NULL, "window",
     FIELD(FLAG_SWITCH, window), .commands = FOR_SCENES},
    {"--require-hardware", NULL, "refuse a software renderer", NULL, NULL,
     FIELD(FLAG_SWITCH, require_hardware), .commands = FOR_SCENES},
    {"--out", "DIR", "the result's folder (default: a new one in results/)", NULL, NULL,
     FIELD(FLAG_TEXT, out), .commands = FOR_RUN},
    {"-o", "PATH", "where to write", NULL, NULL,
     FIELD(FLAG_TEXT, output), .commands = FOR_SHOT | FOR_PLOT | FOR_GENERATE | FOR_SIMPLIFY,
     .required_by = FOR_SHOT | FOR_PLOT | FOR_GENERATE | FOR_SIMPLIFY},
    {"--json", NULL, "print one JSON value and nothing else", NULL, NULL,
     FIELD(FLAG_SWITCH, json), .commands = FOR_ALL},
    {"--help", NULL, "print this help", NULL, NULL,
     FIELD(FLAG_SWITCH, help), .commands = FOR_ALL},
    {"--version", NULL, "print the version", NULL, NULL,
     FIELD(FLAG_SWITCH, version), .commands = FOR_ALL},
};
// clang-format on

_Static_assert(COUNT_OF(flags) <= 64, "arguments.given has one bit for each flag");

const flag *flag_at(size_t index) {
    return index < COUNT_OF(flags) ? &flags[index] : NULL;
}
