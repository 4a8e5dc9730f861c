#!/usr/bin/env bash
# The man page and the bash completion cover what the program's plain --help and list print.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
needs groff

lodbench=$build_dir/lodbench
page=$(groff -man -ww -Tascii -P-cbou -rLL=300n "$build_dir/packaging/lodbench.1" 2>warnings)
same "groff's warnings" "" "$(<warnings)"
# shellcheck source=packaging/completion.bash
source "$build_dir/packaging/lodbench.bash"
has "the completion" "$(complete -p lodbench)" "-F _lodbench"

# What Tab offers at the end of a line. Bash passes only what follows the last space, colon or equals sign.
offers() {
    COMP_LINE=$1 COMP_POINT=${#1}
    _lodbench lodbench "${1##*[ :=]}" || true
    echo "${COMPREPLY[*]}"
}

commands=$("$lodbench" --help | sed '1,/^Commands/d' | awk '/^  [a-z]/ { print $1 }' | xargs)
has "the help" "$commands" compare
same commands "$commands" "$(offers 'lodbench ')"
for command in $commands; do
    help=$("$lodbench" "$command" --help)
    has "the man page" "$page" "$(sed -n '1s/^Usage: //p' <<<"$help")"
    flags=$(awk '/^  -/ { print $1 }' <<<"$help" | xargs)
    same "$command's flags" "$flags" "$(offers "lodbench $command -")"
    for flag in $flags; do
        grep -Eq -e "^ +$flag( |\$)" <<<"$page" || fail "the man page does not describe $flag"
    done
done
for name in $("$lodbench" list | awk '/^ +[a-z]/ { sub(/=.*/, "", $1); print $1 }'); do
    grep -Eq "^ +$name( |=|\$)" <<<"$page" || fail "the man page does not describe $name"
done

same "a flag of the default command" --copies "$(offers 'lodbench --quick --cop')"
same "a scene" forest "$(offers 'lodbench --scene fo')"
same "a list of scenes" forest,planet "$(offers 'lodbench sweep --scene forest,pl')"
same "a choice" "error distance" "$(offers 'lodbench run --policy ')"
same "a shape" cube "$(offers 'lodbench generate cu')"
same "a candidate" dlod "$(offers 'lodbench compare dl')"
same "a second method" "on,remesh" "$(offers 'lodbench --methods dlod:fade=on,re')"
same "a method's option" levels= "$(offers 'lodbench --methods clod,dlod:lev')"
same "a common option" handicap= "$(offers 'lodbench shot --method full:ha')"
same "an option's choices" "off on" "$(offers 'lodbench --methods dlod:fade=')"
same "a file, which is left to bash" "" "$(offers 'lodbench --model ')"
same "an unknown command" "" "$(offers 'lodbench nonsense --')"
