# The one way to put a file into a program.
#
# nxp_embed(TARGET FILE...) turns each NAME.EXT into a header "NAME.EXT.h", which defines the
# NUL-terminated string NAME_EXT. A file may be the output of another build step.
if(CMAKE_SCRIPT_MODE_FILE)
  cmake_path(GET INPUT FILENAME name)
  string(MAKE_C_IDENTIFIER "${name}" name)
  file(READ "${INPUT}" digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
  file(WRITE "${OUTPUT}" "static const char ${name}[] = \"${bytes}\"; /* NOLINT */\n")
  return()
endif()

function(nxp_embed target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded")
  foreach(input IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH input)
    cmake_path(GET input FILENAME name)
    add_custom_command(OUTPUT "${folder}/${name}.h"
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${input}" "-DOUTPUT=${folder}/${name}.h"
        -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS "${input}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.h")
  endforeach()
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

# Embeds every query in the current folder's sql/, and in its subfolders'.
function(nxp_embed_sql target)
  file(GLOB queries CONFIGURE_DEPENDS sql/*.sql */sql/*.sql)
  nxp_embed(${target} ${queries})
endfunction()
