#include "cli/arguments.h"

#include "scene/scene.h"
#include "stage/spec.h"

#define FIELD(kind, member) .type = (kind), .offset = offsetof(arguments, member)
#define FOR_SCENES (FOR_RUN | FOR_SHOT | FOR_COMPARE | FOR_SWEEP)
#define FOR_GATES (FOR_COMPARE | FOR_CHECK)

/* `shot` takes all of a run's settings, so that one command line serves for both. */
// clang-format off
static const flag flags[] = {
    {"--scene", "NAME|FILE", "a built-in scene or a scene file", "forest", "scene",
     FIELD(FLAG_TEXT, scene), .commands = FOR_SCENES | FOR_CHECK},
    {"--copies", "N", "how many times the scene's area is laid out (default: the scene's)", NULL, "copies",
     FIELD(FLAG_COUNT, copies), .min = 1, .max = SCENE_MAX_OBJECTS, .commands = FOR_SCENES},
    {"--model", "FILE", "an OBJ, PLY, STL or glTF model for the crowd scene, which it implies", NULL, "model",
     FIELD(FLAG_TEXT, model), .commands = FOR_SCENES | FOR_CHECK},
    {"--methods", "SPEC,...", "the methods to compare, such as dlod:fade=on,clod (default: the scene's)", NULL, NULL,
     FIELD(FLAG_TEXT, methods), .commands = FOR_RUN | FOR_SWEEP},
    {"--method", "SPEC", "the method, such as dlod:levels=5", NULL, NULL,
     FIELD(FLAG_TEXT, method), .commands = FOR_SHOT | FOR_SIMPLIFY, .required_by = FOR_SHOT | FOR_SIMPLIFY},
    {"--frame", "N", "the frame to draw, counted from 0", "0", NULL,
     FIELD(FLAG_COUNT, frame), .max = SCENE_MAX_FRAMES - 1, .commands = FOR_SHOT},
    {"--frames", "N", "frames in a lap: the whole route in N equal steps (default: the scene's)", NULL, "frames",
     FIELD(FLAG_COUNT, frames), .min = 1, .max = SCENE_MAX_FRAMES, .commands = FOR_SCENES},
    {"--warmup", "N", "frames drawn first and not counted", "30", "warmup",
     FIELD(FLAG_COUNT, warmup), .max = SCENE_MAX_FRAMES, .commands = FOR_SCENES},
    {"--laps", "N", "laps to measure (default: 3, more if a method got under 5 s)", NULL, "laps",
     FIELD(FLAG_COUNT, laps), .min = 1, .max = 1000000, .commands = FOR_SCENES | FOR_CHECK},
    {"--duration", "S", "measure whole laps until every method has had S seconds", NULL, "duration",
     FIELD(FLAG_NUMBER, duration), .min = 0.001, .max = 86400, .commands = FOR_SCENES},
    {"--quick", NULL, "a first look in about 20 s: one short lap at 640x360", NULL, NULL,
     FIELD(FLAG_SWITCH, quick), .commands = FOR_SCENES},
    {"--size", "WxH", "the picture's size in pixels", "1280x720", NULL,
     FIELD(FLAG_SIZE, size), .min = 1, .max = MAX_PICTURE_SIDE, .commands = FOR_SCENES},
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
    {"--quality", "off|on", "the untimed pass that judges the pictures", "on", "quality",
     FIELD(FLAG_CHOICE, quality), .commands = FOR_SCENES},
    {"--quality-frames", "N", "frames judged against full; popping gets ten times as many", "16", "quality_frames",
     FIELD(FLAG_COUNT, quality_frames), .min = 1, .max = 10000, .commands = FOR_SCENES},
    {"--instancing", "off|on", "off makes one draw call for each object", "on", "instancing",
     FIELD(FLAG_CHOICE, instancing), .commands = FOR_SCENES},
    {"--in-flight", "1|2", "2 overlaps CPU and GPU as a game does (default: 2 on hardware, else 1)", NULL, "in_flight",
     FIELD(FLAG_COUNT, in_flight), .min = 1, .max = 2, .commands = FOR_SCENES},
    {"--window", NULL, "show the frames in a window, with vsync off", NULL, "window",
     FIELD(FLAG_SWITCH, window), .commands = FOR_SCENES},
    {"--require-hardware", NULL, "refuse a software renderer", NULL, NULL,
     FIELD(FLAG_SWITCH, require_hardware), .commands = FOR_SCENES | FOR_CHECK},
    {"--max-slowdown", "PERCENT", "fail if the candidate is surely slower than this allows", NULL, NULL,
     FIELD(FLAG_NUMBER, max_slowdown), .max = 1e6, .commands = FOR_COMPARE},
    {"--fail-on-unclear", NULL, "fail unless it is surely within --max-slowdown; without that, if unclear", NULL, NULL,
     FIELD(FLAG_SWITCH, fail_on_unclear), .commands = FOR_COMPARE},
    {"--tolerance", "NAME=P,...", "percent worse allowed; triangles=1,uploads=5,memory=5,flip=5,pop=10, and time if given",
     NULL, NULL, FIELD(FLAG_TEXT, tolerance), .commands = FOR_CHECK},
    {"--update", NULL, "accept the new figures, replacing the baseline", NULL, NULL,
     FIELD(FLAG_SWITCH, update), .commands = FOR_CHECK},
    {"--markdown", "FILE", "also write a summary, as for $GITHUB_STEP_SUMMARY", NULL, NULL,
     FIELD(FLAG_TEXT, ci_files.markdown), .commands = FOR_GATES},
    {"--junit", "FILE", "also write the gates as JUnit XML", NULL, NULL,
     FIELD(FLAG_TEXT, ci_files.junit), .commands = FOR_GATES},
    {"--benchmark-json", "FILE", "also write figures for github-action-benchmark", NULL, NULL,
     FIELD(FLAG_TEXT, ci_files.benchmark_json), .commands = FOR_GATES},
    {"--jobs", NULL, "print one command for each run instead of running them", NULL, NULL,
     FIELD(FLAG_SWITCH, jobs), .commands = FOR_SWEEP},
    {"--shard", "I/N", "run only every Nth run, starting at the Ith, counted from 1", NULL, NULL,
     FIELD(FLAG_TEXT, shard), .commands = FOR_SWEEP},
    {"--out", "DIR", "the result's folder (default: a new one in results/)", NULL, NULL,
     FIELD(FLAG_TEXT, out), .commands = FOR_RUN | FOR_SWEEP | FOR_GATES},
    {"-o", "PATH", "where to write", NULL, NULL,
     FIELD(FLAG_TEXT, output), .commands = FOR_SHOT | FOR_PLOT | FOR_GENERATE | FOR_SIMPLIFY | FOR_DIFF,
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
