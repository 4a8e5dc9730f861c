# Writes OUTPUT, the values that bench/base/version.h declares. The file is touched only when they change.
set(commit "")
set(changes "")
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git rev-parse --short HEAD WORKING_DIRECTORY "${SOURCE}"
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks status --porcelain --untracked-files=no WORKING_DIRECTORY "${SOURCE}"
                  OUTPUT_VARIABLE changes ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
set(modified true)
if(changes STREQUAL "")
  set(modified false)
endif()
file(GLOB_RECURSE sources "${SOURCE}/lod/*.[ch]" "${SOURCE}/generators/*.[ch]" "${SOURCE}/bench/*.[ch]"
     "${SOURCE}/bench/*.glsl" "${SOURCE}/scenes/*.json")
set(source_hash "")
foreach(path IN LISTS sources)
  file(SHA256 "${path}" file_hash)
  string(SHA256 source_hash "${source_hash}${file_hash}")
endforeach()
string(SUBSTRING "${source_hash}" 0 16 source_hash)
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#include "base/version.h"
const char lodbench_version[] = "@VERSION@";
const char lodbench_commit[] = "@commit@";
const char lodbench_source_hash[] = "@source_hash@";
const bool lodbench_modified = @modified@;
]] @ONLY)
