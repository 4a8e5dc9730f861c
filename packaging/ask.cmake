# For scripts that read what PROGRAM says of itself.

# ask(OUT ARGUMENT...): the JSON that the program prints.
function(ask out)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} --json OUTPUT_VARIABLE json COMMAND_ERROR_IS_FATAL ANY)
  set(${out} "${json}" PARENT_SCOPE)
endfunction()

# indices(OUT JSON KEY): those of the array under this key; none if it is missing.
function(indices out json key)
  string(JSON count ERROR_VARIABLE missing LENGTH "${json}" ${key})
  set(all "")
  if(NOT missing AND count GREATER 0)
    math(EXPR last "${count} - 1")
    foreach(index RANGE ${last})
      list(APPEND all ${index})
    endforeach()
  endif()
  set(${out} "${all}" PARENT_SCOPE)
endfunction()

# names(OUT JSON KEY): the "name" of each object in the array under this key.
function(names out json key)
  indices(all "${json}" ${key})
  set(found "")
  foreach(index IN LISTS all)
    string(JSON name GET "${json}" ${key} ${index} name)
    list(APPEND found "${name}")
  endforeach()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()

# choices(OUT OPTION_JSON): the words that a method's option takes; none for a number.
function(choices out option)
  indices(all "${option}" choices)
  set(found "")
  foreach(index IN LISTS all)
    string(JSON word GET "${option}" choices ${index})
    list(APPEND found "${word}")
  endforeach()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()
