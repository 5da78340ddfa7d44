# Turns names, numbers and a run's summary into terminal text, JSON and CSV.
file(GLOB sources CONFIGURE_DEPENDS *.c views/*.c)
add_library(nxp_text STATIC ${sources})
nxp_strict(nxp_text)
target_link_libraries(nxp_text PUBLIC nxp_analysis)
