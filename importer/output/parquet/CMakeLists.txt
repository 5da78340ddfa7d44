# Writes a run as Parquet tables.
find_package(ZLIB REQUIRED)

nxp_library(nxp_parquet PUBLIC nxp_text PRIVATE ZLIB::ZLIB)
