# Everything that is written for people or for other programs to read.
add_subdirectory(text)
add_subdirectory(export)
add_subdirectory(parquet)
add_subdirectory(html)
