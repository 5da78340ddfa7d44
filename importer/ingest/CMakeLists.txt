# nxp_import reads recordings into the database. Link it and include "ingest/import/import.h".
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(nxp_import STATIC ${sources})
nxp_strict(nxp_import)
nxp_embed_sql(nxp_import)
file(GLOB sample_queries CONFIGURE_DEPENDS samples/sql/*.sql)
nxp_embed(nxp_import ${sample_queries})
target_link_libraries(nxp_import PUBLIC nxp_database nxp_image m)
