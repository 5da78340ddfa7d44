# The nxprof program. Each command is a function in commands.h and a row of the table in main.c.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(nxprof ${sources})
nxp_strict(nxprof)
nxp_stage(nxprof bin)
target_link_libraries(nxprof PRIVATE nxp_analysis nxp_export nxp_host nxp_image nxp_html nxp_parquet)
