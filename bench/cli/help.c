#include "cli/commands.h"

static json_t *help_to_json(const command *chosen) {
    json_t *flags = json_array();
    for (size_t i = 0; flag_at(i); i++) {
        const flag *f = flag_at(i);
        if (f->commands & chosen->id)
            json_array_append_new(flags, json_pack("{ss ss? ss? ss}", "name", f->name, "value", f->value, "default",
                                                   f->initial, "help", f->help));
    }
    return json_pack("{ss ss ss so}", "command", chosen->name, "usage", chosen->usage, "help", chosen->help, "flags",
                     flags);
}

bool print_help(const command *commands, size_t count, const command *chosen, bool as_json, problem *p) {
    if (as_json)
        return print_json(help_to_json(chosen), p);
    printf("Usage: lodbench %s\n  %s\n\nFlags:\n", chosen->usage, chosen->help);
    for (size_t i = 0; flag_at(i); i++) {
        const flag *f = flag_at(i);
        if (!(f->commands & chosen->id))
            continue;
        char left[64];
        snprintf(left, sizeof left, "%s %s", f->name, f->value ? f->value : "");
        bool stored = chosen->id == FOR_CHECK && f->saved;
        printf("  %-24s %s", left, stored ? "in place of the baseline's" : f->help);
        if (f->initial && !stored)
            printf(" (default: %s)", f->initial);
        putchar('\n');
    }
    if (chosen != commands)
        return true;
    puts("\nCommands, each with its own --help:");
    for (size_t i = 0; i < count; i++)
        printf("  %-10s %s\n", commands[i].name, commands[i].help);
    return true;
}
