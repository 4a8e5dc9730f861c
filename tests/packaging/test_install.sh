#!/usr/bin/env bash
# The installed library, moved after installing: its symbols, and C projects that use it.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
needs jq nm readelf size pkg-config

cmake --install "$build_dir" --prefix "$work/first"
mv first moved
prefix=$work/moved
lib=$(dirname "$(find "$prefix" -name liblod.so)")
examples=$prefix/share/doc/lodbench/examples
same "files that name the source, the build or the first prefix" "" \
    "$(grep -rlF -e "$source_dir" -e "$build_dir" -e "$work/first" "$lib/cmake" "$lib/pkgconfig" || true)"

# The header also declares the function that a plug-in defines.
declared=$("$CC" -E -P "$prefix/include/lod/lod.h" | grep -v '^typedef' | grep -oE '\blod_\w+\(' | tr -d '(' |
    grep -vx lod_plugin_method | sort -u)
has "the header" "$declared" lod_selector_select
same "exported symbols" "$declared" "$(nm -D --defined-only "$lib/liblod.so" | awk '{ print $3 }' | sort)"
same "what the program offers to plug-ins" "$declared" \
    "$(nm -D --defined-only "$prefix/bin/lodbench" | awk '$3 ~ /^lod_/ { print $3 }' | sort)"
has "the shared library" "$(readelf -d "$lib/liblod.so")" "Library soname: [liblod.so."
same "static symbols without the prefix" "" "$(nm -g --defined-only "$lib/liblod.a" | awk 'NF == 3 && $3 !~ /^lod_/')"

# Constant tables of pointers are in .data.rel.ro, which is read-only once loaded.
writable() {
    size -A "$1" | awk '$1 ~ /^\.t?(data|bss)/ && $1 !~ /^\.data\.rel\.ro/ && $2 > 0'
}
echo 'int count(void) { static int calls; return ++calls; }' | "$CC" -x c -c -o counter.o -
has "a counter's sections" "$(writable counter.o)" .bss
same "writable globals" "" "$(writable "$lib/liblod.a")"

build_project "$examples/engine" with_cmake -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_meshoptimizer=ON \
    --no-warn-unused-cli
check_engine with_cmake/engine

mkdir static
cat >static/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.20)
project(engine LANGUAGES C)
find_package(lod REQUIRED COMPONENTS static)
add_executable(engine "$examples/engine/engine.c")
target_link_libraries(engine PRIVATE lod::static)
END
build_project static static/build -DCMAKE_PREFIX_PATH="$prefix"
check_engine static/build/engine
same "a static engine's need of liblod" "" "$(readelf -d static/build/engine | awk '/liblod/')"

export PKG_CONFIG_LIBDIR=$lib/pkgconfig
read -ra flags < <(pkg-config --cflags --libs lod)
"$CC" -std=c17 "$examples/engine/engine.c" "${flags[@]}" -lm -o with_pkg_config
check_engine env LD_LIBRARY_PATH="$lib" ./with_pkg_config
same "pkg-config's version" "$("$prefix/bin/lodbench" --version --json | jq -r .version)" "$(pkg-config --modversion lod)"

read -ra flags < <(pkg-config --static --cflags --libs lod)
"$CC" -std=c17 "$examples/engine/engine.c" "${flags[@]/#-llod/-l:liblod.a}" -o static_with_pkg_config
check_engine ./static_with_pkg_config

# The example plug-in, from the installed header alone.
unset PKG_CONFIG_LIBDIR
build_project "$examples/plugin" plugin -DCMAKE_PREFIX_PATH="$prefix"
cd plugin
"$prefix/bin/lodbench" --scene forest --copies 1 --methods ./libsloppy.so,dlod "${tiny[@]}" --json |
    jq -e '.complete and .methods[0].spec == "./libsloppy.so" and .methods[0].triangles.mean > 0'
