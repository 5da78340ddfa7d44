# Loads what the views say of a run, in a folder for each question.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(nxp_analysis STATIC ${sources})
nxp_strict(nxp_analysis)
nxp_embed_sql(nxp_analysis)
nxp_embed(nxp_analysis ../input/sql/calls_open.sql)
target_link_libraries(nxp_analysis PUBLIC nxp_input)

# The cursor reads rows that were just written a field at a time. Loading two such fields as one
# vector stalls the processor.
set_source_files_properties(calls/calls.c PROPERTIES
  COMPILE_OPTIONS $<$<C_COMPILER_ID:Clang>:-fno-slp-vectorize>)
