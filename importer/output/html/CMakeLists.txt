# The HTML report. web/ is the page, which goes into the program whole; the C here writes its data.
file(GLOB web CONFIGURE_DEPENDS web/*.html web/*.css web/*.js)
add_custom_command(OUTPUT page.html
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=page.html -P "${CMAKE_CURRENT_SOURCE_DIR}/join.cmake"
  DEPENDS join.cmake ${web}
  VERBATIM)

nxp_library(nxp_html PUBLIC nxp_analysis nxp_text)
nxp_embed(nxp_html "${CMAKE_CURRENT_BINARY_DIR}/page.html")
