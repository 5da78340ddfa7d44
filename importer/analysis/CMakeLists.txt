# Opens a command's INPUT and loads what the views say of it. Every nxprof command reads through this.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(nxp_analysis STATIC ${sources})
nxp_strict(nxp_analysis)
nxp_embed_sql(nxp_analysis)
target_link_libraries(nxp_analysis PUBLIC nxp_import m)
