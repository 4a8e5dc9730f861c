# shellcheck shell=bash
# Bash completion for lodbench. Where it offers nothing, bash offers files.

# _lodbench_offer PREFIX WORDS [SUFFIX]: offers those that continue $word, less the part that bash does not replace.
_lodbench_offer() {
    local choice choices
    read -ra choices <<<"$2"
    for choice in "${choices[@]}"; do
        choice=$1$choice${3-}
        if [[ $choice == "$word"* ]]; then COMPREPLY+=("${choice#"$kept"}"); fi
    done
}

# What comes before the last item of a list such as dlod,clod.
_lodbench_earlier() {
    printf %s "${word%"${word##*,}"}"
}

_lodbench_spec() {
    local spec=${word##*,}
    local method=${spec%%:*} option=${spec##*:}
    if [[ $spec != *:* ]]; then
        _lodbench_offer "$(_lodbench_earlier)" "${table[methods]}"
    elif [[ $option == *=* ]]; then
        _lodbench_offer "${word%=*}=" "${table[choices $method ${option%%=*}]-} ${table[choices common ${option%%=*}]-}"
        compopt +o default 2>/dev/null
    else
        _lodbench_offer "${word%:*}:" "${table[options $method]-} ${table[options common]}" =
        compopt +o default -o nospace 2>/dev/null
    fi
}

# _lodbench_value FLAG PLACEHOLDER
_lodbench_value() {
    if [[ $1 == --scene ]]; then
        _lodbench_offer "$(_lodbench_earlier)" "${table[scenes]}"
    elif [[ $2 == SPEC* ]]; then
        _lodbench_spec
    elif [[ $2 != *FILE* && $2 != *DIR* && $2 != *PATH* ]]; then
        if [[ $2 == *'|'* ]]; then _lodbench_offer "" "${2//|/ }"; fi
        compopt +o default 2>/dev/null
    fi
}

_lodbench() {
    local -A table=(
        # The build puts the rows here.
    )
    # Bash also splits words at : and =, so they are read from the line itself. $2 is the piece that it will replace.
    local line=${COMP_LINE:0:COMP_POINT} words
    read -ra words <<<"$line"
    if [[ $line == *[[:space:]] ]]; then words+=(""); fi
    local word=${words[-1]} previous=${words[-2]} command=run
    local kept=${word%"$2"}
    if ((${#words[@]} > 2)) && [[ ${words[1]} != -* ]]; then command=${words[1]}; fi

    COMPREPLY=()
    if [[ ${table[value $command $previous]-} ]]; then
        _lodbench_value "$previous" "${table[value $command $previous]}"
    elif [[ $word == -* ]]; then
        _lodbench_offer "" "${table[flags $command]-}"
    elif ((${#words[@]} == 2)); then
        _lodbench_offer "" "${table[commands]}"
    elif [[ ${table[usage $command]-} == *SHAPE* ]]; then
        _lodbench_offer "" "${table[shapes]}"
    elif [[ ${table[usage $command]-} == *CANDIDATE* ]]; then
        _lodbench_spec
    fi
    return 0
}

complete -o default -F _lodbench lodbench
