
#include <string.h>

#include "base/memory_meter.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/options/output_check.h"
#include "platform/machine.h"
#include "platform/process.h"

static const command commands[] = {
    {"run", "[run] [FLAGS]", "time LOD methods on a scene, and save a table, samples and charts", FOR_RUN, NULL, 0, 0,
     command_run},
    {"compare", "compare [CANDIDATE BASELINE] [FLAGS]",
     "give a verdict on two methods, clod and dlod unless named, at equal image quality", FOR_COMPARE, NULL, 0, 2,
     command_compare},
    {"check", "check BASELINE [--update] [--plugin PATH]... [FLAGS]",
     "run a stored result's settings again, and fail if a figure got worse", FOR_CHECK, "a stored result", 1, 1,
     command_check},
    {"tune", "tune MODEL -o OUT.glb | FOLDER -o DIR [--engine NAME] [--bake] [FLAGS]",
     "write a model with the chain of levels that needs the fewest triangles", FOR_TUNE, "a model or a folder", 1, 1,
     command_tune},
    {"audit", "audit MODEL|FOLDER|SCENE [OTHER_CHAIN]... [FLAGS]",
     "find the faults in chains of levels, and rank several of one model", FOR_AUDIT, "a model or a folder", 1,
     SIZE_MAX, command_audit},
    {"profile", "profile -o PROFILE.json [--gpu INDEX|NAME]",
     "measure this machine, so that --profile can predict its frame times on another", FOR_PROFILE, NULL, 0, 0,
     command_profile},
    {"sweep", "sweep [--scene A,B] [--copies 1,3,9] [--size WxH,WxH] [--pixel-error 1,2,4] [FLAGS]",
     "run every combination of lists given to --scene, --copies, --size and --pixel-error", FOR_SWEEP, NULL, 0, 0,
     command_sweep},
    {"diff", "diff A.png B.png [-o MAP.png]", "give the FLIP and PSNR of two pictures", FOR_DIFF, "two pictures", 2, 2,
     command_diff},
    {"view", "view [--methods SPEC,...] [FLAGS]", "fly through a scene in a window, with methods side by side",
     FOR_VIEW, NULL, 0, 0, command_view},
    {"shot", "shot --method SPEC [--frame N] -o FILE.png [FLAGS]", "save one frame exactly as a run draws it", FOR_SHOT,
     NULL, 0, 0, command_shot},
    {"plot", "plot RESULT|LOG... -o DIR [--process NAME]",
     "draw charts of result folders, a folder that holds them, or games' logs", FOR_PLOT, "a result folder or a log", 1,
     SIZE_MAX, command_plot},
    {"report", "report RESULT... -o FILE.html", "write results as one web page that needs no other file", FOR_REPORT,
     "a result folder", 1, SIZE_MAX, command_report},
    {"stats", "stats LOG... [--process NAME] [--from SECONDS] [--to SECONDS]",
     "give frame rates and lows from PresentMon, MangoHud, Fraps and other logs", FOR_STATS, "a log of frame times", 1,
     SIZE_MAX, command_stats},
    {"generate", "generate SHAPE --resolution N -o FILE.obj [FLAGS]", "write one of the shapes that `list` gives",
     FOR_GENERATE, "a shape", 1, 1, command_generate},
    {"inspect", "inspect MODEL", "describe a model: its parts, seams, levels and how far it simplifies", FOR_INSPECT,
     "a model file", 1, 1, command_inspect},
    {"simplify", "simplify MODEL --method SPEC (--triangles N | --eye X,Y,Z) -o FILE.obj [FLAGS]",
     "write a model as a method would draw it", FOR_SIMPLIFY, "a model file", 1, 1, command_simplify},
    {"list", "list", "print the scenes, shapes, methods and their options", FOR_LIST, NULL, 0, 0, command_list},
};

static const command *find_command(const char *name, problem *p) {
    name_search search = {.given = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (name_offer(&search, commands[i].name))
            return &commands[i];
    if (strcmp(name, "help") == 0)
        search = (name_search){.given = name, .nearest = "--help"};
    else if (strchr(name, '.'))
        search = (name_search){.given = name, .nearest = text_ends_with(name, ".json") ? "--scene" : "--model"};
    name_refuse(&search, "command", p);
    return NULL;
}

static bool print_version(bool as_json, problem *p) {
    if (as_json)
        return print_json(json_pack("{ss ss}", "version", lodbench_version, "commit", lodbench_commit), p);
    printf("lodbench %s (%s)\n", lodbench_version, lodbench_commit);
    return true;
}

static bool dispatch(int count, char **words, invocation *call, problem *p) {
    int named = count > 1 && words[1][0] != '-';
    const command *chosen = named ? find_command(words[1], p) : &commands[0];
    const arguments *a = &call->arguments;
    if (!chosen || !arguments_parse(chosen->id, count - 1 - named, words + 1 + named, &call->arguments, p))
        return false;
    call->arguments.words = words;
    call->arguments.word_count = count;
    if (a->help)
        return print_help(commands, COUNT_OF(commands), chosen, a->json, p);
    if (a->version)
        return print_version(a->json, p);
    if (a->operand_count < chosen->min_operands)
        return FAIL(p, STATUS_BAD_INPUT, "%s needs %s: lodbench %s", chosen->name, chosen->operand, chosen->usage);
    if (a->operand_count > chosen->max_operands)
        return FAIL(p, STATUS_BAD_INPUT, "unexpected argument \"%s\"; usage: lodbench %s",
                    a->operands[chosen->max_operands], chosen->usage);
    return output_check_start(chosen->id, &call->arguments, p) && chosen->run(call, p);
}

int main(int count, char **words) {
    machine_tune_heap();
    meter_hook_meshoptimizer();
    invocation call = {0};
    interrupt_start(&call.interrupt);
    problem p = {0};
    bool ok = dispatch(count, words, &call, &p);
    if ((fflush(stdout) != 0 || ferror(stdout)) && ok && !process_reader_has_left())
        ok = FAIL(&p, STATUS_MACHINE, "cannot write to standard output");
    if (!ok)
        inform("lodbench: %s", p.message);
    interrupt_stop(&call.interrupt);
    arguments_destroy(&call.arguments);
    return ok ? STATUS_DONE : p.status;
}
