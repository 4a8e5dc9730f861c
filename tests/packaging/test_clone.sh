#!/usr/bin/env bash
# From a git URL: scripts/run in a clone, its installation once the clone is deleted, and FetchContent.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
needs git file jq
git -C "$source_dir" ls-files --error-unmatch CMakeLists.txt >/dev/null || {
    echo "Skipped: the source is not a git checkout."
    exit 77
}

# A repository of the working tree, so that changes are tested before they are committed.
git init --quiet --initial-branch=main origin
git -C "$source_dir" ls-files -z --cached --others --exclude-standard |
    tar -C "$source_dir" --null --ignore-failed-read -T - -c | tar -C origin -x --no-same-owner
git -C origin add --all
git -C origin -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --no-verify --message snapshot
url=file://$work/origin

mkdir game
cat >game/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.20)
project(game LANGUAGES C)
include(FetchContent)
FetchContent_Declare(lod GIT_REPOSITORY "$url" GIT_TAG main)
FetchContent_MakeAvailable(lod)
add_executable(engine "\${lod_SOURCE_DIR}/examples/engine/engine.c")
target_link_libraries(engine PRIVATE lod::lod)
END
build_project game game/build -DCMAKE_BUILD_TYPE=
check_engine game/build/engine
# Whatever CMake looks for leaves an entry in its cache, found or not.
searches='^[^/#:]*(sdl|opengl|glad|assimp|stb|jansson|cmocka|pkg_?config|cxx_compiler)[^:]*:'
grep -Eiq "$searches" "$build_dir/CMakeCache.txt"
same "what the library looked for" "" "$(grep -Ei "$searches" game/build/CMakeCache.txt || true)"
grep -qx 'CMAKE_BUILD_TYPE:STRING=' game/build/CMakeCache.txt
cmake --install game/build --prefix "$work/game/prefix"
[[ ! -e game/prefix ]] || fail "the library added to the game's installation"

# The build type None has no flags, and so compiles fastest.
git clone --quiet "$url" "a clone"
version=$(CMAKE_BUILD_TYPE=None "a clone/scripts/run" --version)
has "the clone's version" "$version" "($(git -C origin rev-parse --short HEAD))"
cmake --build "a clone/build" --target installed
same "files that the build left in the clone" "" "$(git -C "a clone" status --porcelain)"
cmake --install "a clone/build" --prefix "$work/prefix"
rm -rf "a clone" origin game

# One method is enough here, where nothing is optimised. The package's test runs them all.
check_program "$work/prefix" --methods full
