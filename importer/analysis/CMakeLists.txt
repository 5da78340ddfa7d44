# Opens a command's INPUT and loads what the views say of it. Every nxprof command reads through this.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(nxp_analysis STATIC ${sources})
nxp_strict(nxp_analysis)
nxp_embed_sql(nxp_analysis)
target_link_libraries(nxp_analysis PUBLIC nxp_import m)

# The cursor reads rows that were just written a field at a time. Loading two such fields as one
# vector stalls the processor.
set_source_files_properties(calls.c PROPERTIES
  COMPILE_OPTIONS $<$<C_COMPILER_ID:Clang>:-fno-slp-vectorize>)
