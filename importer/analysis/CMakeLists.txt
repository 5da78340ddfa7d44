# Loads what the views say of a run, in a folder for each question.
nxp_library(nxp_analysis PUBLIC nxp_input)
nxp_embed(nxp_analysis ../input/sql/calls_open.sql)

# The cursor reads rows that were just written a field at a time. Loading two such fields as one
# vector stalls the processor.
set_source_files_properties(calls/calls.c PROPERTIES
  COMPILE_OPTIONS $<$<C_COMPILER_ID:Clang>:-fno-slp-vectorize>)
