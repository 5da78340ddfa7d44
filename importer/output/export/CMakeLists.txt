# Writes a run in the formats of other profile viewers.
find_package(ZLIB REQUIRED)

nxp_library(nxp_export PUBLIC nxp_text PRIVATE ZLIB::ZLIB)
