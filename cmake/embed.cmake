# Writes OUTPUT, the table that bench/base/embedded.h declares, from the text files in FILES.
set(arrays "")
set(rows "")
foreach(path IN LISTS FILES)
  get_filename_component(name "${path}" NAME)
  string(MAKE_C_IDENTIFIER "${name}" identifier)
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${identifier}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", (const char *)${identifier}},\n")
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"base/embedded.h\"\n${arrays}const embedded_file embedded_files[] = {\n${rows}    {NULL, NULL}};\n")
