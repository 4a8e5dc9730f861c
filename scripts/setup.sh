# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds. It prints only on standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${LODBENCH_BUILD_DIR:-$root/build}

run_packages=(gcc libc6-dev make cmake pkg-config python3-glad
    libsdl2-dev libmeshoptimizer-dev libcglm-dev libjansson-dev libassimp-dev libstb-dev libwebp-dev
    libegl-dev libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri gnuplot-nox fonts-dejavu-core)
# shellcheck disable=SC2034 # For the scripts that run tests.
test_packages=(libcmocka-dev xvfb xauth parallel python3-jsonschema xdotool libx11-dev
    dpkg-dev file groff-base jq git)

machine_fault() {
    echo "lodbench: $*" >&2
    exit 3
}

is_installed() {
    # Any of Debian's gnuplot packages will do, and they conflict with each other.
    [[ $1 == gnuplot-nox ]] && command -v gnuplot >/dev/null && return
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Without dpkg, CMake says what is missing.
install_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing packages: ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || machine_fault "there is no sudo; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    # One unreachable source fails the update, and the packages may be there all the same.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2 </dev/null || machine_fault "could not install: ${missing[*]}"
}

# Ubuntu's chromium is a stub for a snap, which cannot be installed in a container or read the tests' files.
install_browser() {
    if grep -qsE '^ID(_LIKE)?=.*ubuntu' /etc/os-release; then
        echo "Not installing chromium, which is a snap on Ubuntu. Without one that works, the browser tests are skipped." >&2
    else
        install_packages chromium
    fi
}

# install_node_package VARIABLE NAME VERSION: sets the variable to the package's folder, if npm can install it.
install_node_package() {
    local prefix=$root/build-$2
    if [[ ! -d $prefix/node_modules/$2 ]]; then
        command -v npm >/dev/null || install_packages npm
        if ! npm install --silent --prefix "$prefix" --no-save --no-package-lock --ignore-scripts "$2@$3" >&2; then
            echo "npm could not install $2, so the checks that use it are skipped." >&2
            return
        fi
    fi
    export "$1=$prefix/node_modules/$2"
}

# Pictures are tested against those of three.js, and written glTF with Khronos's validator.
install_outside_checks() {
    install_node_package LODBENCH_VALIDATOR gltf-validator 2.0.0-dev.3.10
    if command -v chromium >/dev/null; then install_node_package LODBENCH_THREE three 0.188.0; fi
}

# build DIR TARGET [CMAKE_ARGUMENT...]: with arguments it always configures. The log is shown only on failure.
build() {
    local dir=$1 target=$2
    shift 2
    mkdir -p "$dir" || machine_fault "cannot make $dir; set LODBENCH_BUILD_DIR to a folder that you can write"
    [[ -x $dir/lodbench ]] || echo "Building lodbench in $dir..." >&2
    (
        # Two runs started together must not build at once.
        if command -v flock >/dev/null; then flock 9; fi
        {
            if (($#)) || [[ ! -x $dir/lodbench ]]; then cmake -S "$root" -B "$dir" "$@"; fi &&
                cmake --build "$dir" --target "$target" --parallel "$(getconf _NPROCESSORS_ONLN)"
        } >"$dir/build.log" 2>&1 </dev/null || {
            tail -n 60 "$dir/build.log" >&2
            machine_fault "the build failed; the whole log is $dir/build.log"
        }
    ) 9>"$dir/build.lock" || exit 3
}

# Needs micromamba.
meshoptimizer_prefix=$root/build-meshopt/prefix
install_new_meshoptimizer() {
    [[ -x $meshoptimizer_prefix/bin/actionlint ]] ||
        micromamba create --quiet --yes --prefix "$meshoptimizer_prefix" --channel conda-forge meshoptimizer=1.0 actionlint >&2
}

set_up_program() {
    install_packages "${run_packages[@]}"
    build "$build_dir" lodbench
}
