# Joins the page, its style sheets and its scripts into one file.
#
#   cmake -DOUTPUT=page.html -P join.cmake
#
# The scripts are ES modules, so that each can be checked alone. Here they become one module, each
# after those it imports, so their top-level names must all differ.
cmake_minimum_required(VERSION 3.25)
set(web "${CMAKE_CURRENT_LIST_DIR}/web")

function(add_module name)
  get_property(seen GLOBAL PROPERTY "seen_${name}")
  if(seen)
    return()
  endif()
  set_property(GLOBAL PROPERTY "seen_${name}" TRUE)
  file(READ "${web}/${name}" text)
  set(import "\nimport {[^}]*} from \"\\./([a-z_]+\\.js)\"")
  string(REGEX MATCHALL "${import}" imports "${text}")
  foreach(line IN LISTS imports)
    string(REGEX REPLACE "${import}" "\\1" needed "${line}")
    add_module("${needed}")
  endforeach()
  string(REGEX REPLACE "${import};" "" text "${text}")
  set_property(GLOBAL APPEND_STRING PROPERTY script "${text}\n")
endfunction()

add_module(main.js)
get_property(script GLOBAL PROPERTY script)

set(style "")
foreach(name theme page table chart)
  file(READ "${web}/${name}.css" text)
  string(APPEND style "${text}")
endforeach()

file(READ "${web}/page.html" page)
string(REPLACE "<!-- STYLE -->" "<style>\n${style}</style>" page "${page}")
string(REPLACE "<!-- SCRIPT -->" "<script type=\"module\">\n${script}</script>" page "${page}")
file(WRITE "${OUTPUT}" "${page}")
