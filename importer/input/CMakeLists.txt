# Opens a command's INPUT: the cache, the run, the window of time, and queries.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(nxp_input STATIC ${sources})
nxp_strict(nxp_input)
nxp_embed_sql(nxp_input)
target_link_libraries(nxp_input PUBLIC nxp_import m)
