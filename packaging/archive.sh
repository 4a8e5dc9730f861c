#!/usr/bin/env bash
# packaging/archive.sh PROGRAM FOLDER: packs the program with every library but the graphics driver, and prints the
# archive's path. The libraries and their licences are those of this Debian machine.
set -euo pipefail
program=$1
here=$(dirname "$(readlink -f "$0")")
name=lodbench-$("$program" --version | awk '{ print $2 }')-linux-$(uname -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
top=$work/$name
mkdir -p "$top"/{libexec,lib/system,lib/glibc,licenses}
cp -r "$here/archive/." "$top"
cp "$here/../LICENSE" "$top/licenses/lodbench"
strip -o "$top/libexec/lodbench" "$program"

libraries() {
    ldd "$@" | awk '$2 == "=>" { print $3 } $1 ~ /^\/.*ld-/ && NF == 2 { print $1 }' | sort -u
}

# EGL's dispatcher is no part of a driver, and is loaded at run time. Old drivers need glibc's empty libraries.
folder=$(dirname "$(libraries "$program" | grep '/libc\.so')")
mapfile -t all < <(libraries "$program" "$folder/libEGL.so.1" && printf '%s\n' "$folder"/lib{EGL.so.1,dl.so.2,rt.so.1,pthread.so.0})
for library in "${all[@]}"; do
    real=$(readlink -f "$library")
    package=$({ dpkg-query --search "$real" "${real#/usr}" 2>/dev/null || true; } | awk -F '[:,]' '!/^diversion/ && !found++ { print $1 }')
    case $package:${library##*/} in
    libc6:ld-*) place=lib/glibc/ld.so ;;
    libc6:*) place=lib/glibc ;;
    # These decide the results, so they are always the archive's own.
    :* | *:libSDL2* | *:libjansson* | *:libassimp* | *:libwebp* | *:libstb* | *:libmeshoptimizer* | *:libdraco*) place=lib ;;
    *) place=lib/system ;;
    esac
    cp -L "$library" "$top/$place"
    if [[ -n $package ]]; then
        cp -L "/usr/share/doc/$package/copyright" "$top/licenses/$package"
        dpkg-query --show --showformat '${Package}: ${source:Package} ${source:Version}\n' "$package"
    fi
done | sort -u >"$top/licenses/sources.txt"
cp -rL /usr/share/common-licenses "$top/licenses"

tar --create --gzip --owner 0 --group 0 --mode go+rX --file "$2/$name.tar.gz" --directory "$work" "$name"
echo "$2/$name.tar.gz"
