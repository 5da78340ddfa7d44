# nxp_sqlite is SQLite as the tools link it. On Windows the DLL is loaded at its first use, by our
# own code, so that a missing or old one gets a message that names it.
set(oldest_minor 25)
find_package(SQLite3 3.${oldest_minor} REQUIRED)

add_library(nxp_sqlite STATIC library.c $<IF:$<BOOL:${WIN32}>,delayed.c,linked.c>)
nxp_strict(nxp_sqlite)
target_include_directories(nxp_sqlite PUBLIC ..)
target_link_libraries(nxp_sqlite PUBLIC nxp_support SQLite::SQLite3)
target_compile_definitions(nxp_sqlite PRIVATE OLDEST_SQLITE_MINOR=${oldest_minor})

if(WIN32)
  set(NXPROF_SQLITE_DLL sqlite3.dll CACHE STRING "The DLL that SQLite's import library names")
  target_compile_definitions(nxp_sqlite PRIVATE "SQLITE_DLL=\"${NXPROF_SQLITE_DLL}\"")
  target_link_options(nxp_sqlite INTERFACE
    "LINKER:--delayload=${NXPROF_SQLITE_DLL}" "LINKER:--undefined=sqlite_library_load")
endif()

# nxp_database opens databases. The schema goes into it as text, comments and all, so that `.schema`
# explains itself.
add_library(nxp_database STATIC database.c schema.c log_copier.c sharing.c)
nxp_strict(nxp_database)
nxp_embed_sql(nxp_database)
target_link_libraries(nxp_database PUBLIC nxp_sqlite)
