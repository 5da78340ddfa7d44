# Writes a header that defines NXP_RUNTIME_ID, a hash of every source of the runtime.
#
#   cmake -DRUNTIME=runtime -DOUTPUT=runtime_id.h -P runtime_id.cmake
#
# Images share state only if their ids are equal. A hash of sizes would miss a moved field or a
# changed rule, and a number kept by hand can be forgotten.
cmake_minimum_required(VERSION 3.25)
file(GLOB_RECURSE sources RELATIVE "${RUNTIME}" "${RUNTIME}/src/*.[chS]" "${RUNTIME}/include/*.h")
set(all "")
foreach(source IN LISTS sources)
  file(READ "${RUNTIME}/${source}" text)
  string(REPLACE "\r" "" text "${text}")
  string(SHA256 all "${all}${source}${text}")
endforeach()
string(SUBSTRING "${all}" 0 16 id)
file(WRITE "${OUTPUT}" "#define NXP_RUNTIME_ID \"${id}\"\n")
