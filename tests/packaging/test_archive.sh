#!/usr/bin/env bash
# The archive runs in a root that has only Mesa and a shell.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
needs chroot dpkg-query jq
chroot / true 2>/dev/null || {
    echo "Skipped: chroot is not allowed."
    exit 77
}

archive=$("$source_dir/packaging/archive.sh" "$build_dir/lodbench" "$work")
(($(stat --format %s "$archive") < 40000000)) || fail "the archive is over 40 MB"

folder=/usr/lib/$("$CC" -print-multiarch)
mapfile -t files < <(
    type -P dirname readlink uname date mkdir timeout
    find /bin/sh "$folder"/ -maxdepth 2 '(' -path /bin/sh -o -name libEGL_mesa.so.0 -o -name swrast_dri.so -o -name 'libgallium*.so' ')'
)
mkdir -p root/{dev,tmp,'my work'}
{ printf '%s\n' "${files[@]}" /usr/share/glvnd/egl_vendor.d/50_mesa.json && ldd "${files[@]}" | grep -o '\s/[^ ]*'; } |
    xargs -n 1 | sort -u | xargs cp --dereference --parents --target-directory root
tar --extract --file "$archive" --directory 'root/my work' --strip-components 1

inside() {
    env -i PATH=/usr/bin:/bin LODBENCH_SCENES=forest "$(type -P chroot)" root "$@"
}

inside '/my work/lodbench' compare --scene forest --copies 18 "${tiny[@]}" --out /tmp/first
jq -e '.complete and .comparison.verdict and all(.methods[]; .counters.fragments > 0)' root/tmp/first/result.json

# As on a machine whose C library is too old: the archive's loader runs it. The profile takes a minute, so it is
# replaced by a program that fails, which must not stop the comparisons.
cp 'root/my work/lodbench' 'root/my work/launcher'
# shellcheck disable=SC2016 # It is a script's text.
printf '#!/bin/sh\n[ "$1" != profile ] && exec "/my work/launcher" "$@"\n' >'root/my work/lodbench'
echo damaged >'root/my work/lib/libc.so.6'
status=0
inside '/my work/measure' /tmp/all "${tiny[@]}" || status=$?
same "the status after a step has failed" 1 "$status"
jq -e '.complete and any(.notes[]; test("--copies auto chose"))' root/tmp/all/results/forest/result.json
