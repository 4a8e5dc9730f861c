#include "cli/commands.h"

/* `check` takes these settings from its baseline. */
static bool is_stored(const command *chosen, const flag *f) {
    return chosen->id == FOR_CHECK && flag_is_setting(f);
}

static const char *help_of(const command *chosen, const flag *f) {
    return is_stored(chosen, f) ? "in place of the baseline's" : f->help;
}

static const char *default_of(const command *chosen, const flag *f) {
    return is_stored(chosen, f) ? NULL : f->initial;
}

static json_t *commands_to_json(const command *commands, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{ss ss}", "name", commands[i].name, "help", commands[i].help));
    return list;
}

/* The man page and the bash completion are made from this. */
static json_t *help_to_json(const command *commands, size_t count, const command *chosen) {
    json_t *flags = json_array();
    for (size_t i = 0; flag_at(i); i++) {
        const flag *f = flag_at(i);
        if (f->commands & chosen->id)
            json_array_append_new(flags, json_pack("{ss ss? ss? ss}", "name", f->name, "value", f->value, "default",
                                                   default_of(chosen, f), "help", help_of(chosen, f)));
    }
    return json_pack("{ss ss ss so so*}", "command", chosen->name, "usage", chosen->usage, "help", chosen->help,
                     "flags", flags, "commands", chosen == commands ? commands_to_json(commands, count) : NULL);
}

bool print_help(const command *commands, size_t count, const command *chosen, bool as_json, problem *p) {
    if (as_json)
        return print_json(help_to_json(commands, count, chosen), p);
    printf("Usage: lodbench %s\n  %s\n\nFlags:\n", chosen->usage, chosen->help);
    for (size_t i = 0; flag_at(i); i++) {
        const flag *f = flag_at(i);
        if (!(f->commands & chosen->id))
            continue;
        char left[64];
        snprintf(left, sizeof left, "%s %s", f->name, f->value ? f->value : "");
        printf("  %-24s %s", left, help_of(chosen, f));
        if (default_of(chosen, f))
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
