# Turns names and numbers into terminal text, JSON and CSV. Knows nothing of databases.
add_library(nxp_text STATIC
  json.c records.c short_name.c similar.c style.c table.c units.c width.c)
nxp_strict(nxp_text)
target_include_directories(nxp_text PUBLIC ../..)
target_link_libraries(nxp_text PUBLIC nxp_support m)
