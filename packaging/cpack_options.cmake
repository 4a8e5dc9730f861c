# CPack reads this as it starts. With makefiles it would first build every target, the tests included; with Ninja it
# packages what has been built, which is wanted with either.
set(CPACK_CMAKE_GENERATOR Ninja)
