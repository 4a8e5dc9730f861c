# shellcheck shell=bash disable=SC2034 # The variables are for the tests.
# Sourced by each packaging test, whose one argument is a finished build folder. It leaves the test in an empty folder.
set -Eeuo pipefail
trap 'echo "FAILED: ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build_dir=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
umask 022
cd "$work" || exit
unset LODBENCH_BUILD_DIR DESTDIR "${!GIT_@}"
CMAKE_BUILD_PARALLEL_LEVEL=$(getconf _NPROCESSORS_ONLN)
export CC=${CC:-cc} CMAKE_BUILD_PARALLEL_LEVEL

tiny=(--frames 2 --laps 1 --warmup 0 --size 96x54 --quality off)

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

needs() {
    local program
    for program in "$@"; do
        command -v "$program" >/dev/null || {
            echo "Skipped: $program is not installed."
            exit 77
        }
    done
}

# same WHAT EXPECTED ACTUAL
same() {
    [[ $2 == "$3" ]] || fail "$1: expected \"$2\", got \"$3\""
}

# has WHAT TEXT PART
has() {
    [[ $2 == *"$3"* ]] || fail "$1: \"$3\" is not in \"$2\""
}

# build_project SOURCE BUILD [CMAKE_ARGUMENT...]
build_project() {
    cmake -S "$1" -B "$2" "${@:3}"
    cmake --build "$2"
}

# Runs a build of examples/engine: detail must fall with distance, and its allocator must be used and get all back.
check_engine() {
    local output
    output=$("$@")
    echo "$output"
    awk '/^distance/ { if (draws++ && $3 >= last || $3 < 1) bad = 1; last = $3 } END { exit bad || draws != 4 }' <<<"$output"
    grep -Eqx 'done: [1-9][0-9]* blocks in use, then 0' <<<"$output"
}

# Runs a command with a bare environment and no home, as nobody when the test runs as root.
as_user() {
    local drop=()
    if ((EUID == 0)); then drop=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups); fi
    "${drop[@]}" env -i HOME=/nonexistent PATH="$PATH" "$@"
}

# check_program PREFIX [FLAG...]: an ordinary user runs the forest and plots it, from a folder of their own.
check_program() (
    local bin=$1/bin
    shift
    mkdir -m 777 "$work/elsewhere"
    cd "$work/elsewhere"
    PATH=$bin:$PATH
    as_user lodbench --version | grep -E '^lodbench [0-9]+\.[0-9]+\.[0-9]+ '
    as_user lodbench --scene forest --copies 18 "${tiny[@]}" "$@"
    jq -e '.complete and .settings.copies == 18 and all(.methods[]; .triangles.mean > 0)' results/*/result.json
    as_user lodbench plot results -o charts
    has "the chart" "$(file charts/fps.png)" "PNG image data"
    grep -q '</svg>' charts/fps.svg
)
