#!/usr/bin/env bash
# The Debian package: its contents, its dependencies, and its program run by an ordinary user.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
needs cpack dpkg-deb dpkg-shlibdeps file jq readelf

(umask 077 && cpack --config "$build_dir/CPackConfig.cmake" -B "$work/package")
deb=$(echo package/lodbench_*.deb)
same version "$("$build_dir/lodbench" --version --json | jq -r .version)" "$(dpkg-deb --field "$deb" Version)"
same "files that are not root's, or that others cannot read or can write" "" \
    "$(dpkg-deb --contents "$deb" | awk '$2 != "root/root" || $1 !~ /^(drwxr-xr-x|-rw.r-.r-.|lrwxrwxrwx)$/')"
has "the script that runs after installing" "$(dpkg-deb --ctrl-tarfile "$deb" | tar -xO ./postinst)" ldconfig

dpkg-deb --extract "$deb" root
same "top folders" usr "$(ls root)"
for path in root/usr/{bin/lodbench,include/lod/lod.h} root/usr/share/{doc/lodbench/copyright,man/man1/lodbench.1.gz} \
    root/usr/share/bash-completion/completions/lodbench; do
    [[ -s $path ]] || fail "the package lacks $path"
done
for name in liblod.so liblod.a lod.pc lod-config.cmake; do
    [[ -s $(find root/usr/lib -name "$name") ]] || fail "the package lacks $name"
done
diff -r "$source_dir/scenes" root/usr/share/lodbench/scenes
cmp "$source_dir/LICENSE" root/usr/share/doc/lodbench/copyright

depends=$(dpkg-deb --field "$deb" Depends | tr ',|' '\n' | awk '{ print $1 }')
linked=$(readelf -d root/usr/bin/lodbench "$(find root -name liblod.so)" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' | sort -u)
has "the linked libraries" "$linked" libSDL2
for library in $linked libEGL.so.1 libEGL_mesa.so.0 libGL.so.1 swrast_dri.so DejaVuSans.ttf; do
    owners=$(dpkg-query --search "*/$library" | cut -d: -f1)
    grep -qxF "$owners" <<<"$depends" || fail "Depends lacks the package of $library: $owners"
done
has Depends "$depends" gnuplot-nox
same "development packages in Depends" "" "$(awk '/-dev$/' <<<"$depends")"

check_program "$work/root/usr"
