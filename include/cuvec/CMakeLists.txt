# Users get one file, cuvec.cuh: frame.cuh with each part in place of its
# #include. To add a part, include it there, after those that it uses.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS frame.cuh)
file(READ frame.cuh joined)
file(STRINGS frame.cuh includes REGEX "^#include")

foreach(include IN LISTS includes)
  string(REGEX REPLACE "^#include \"(.*)\"$" "\\1" part "${include}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${part}")
  file(READ "${part}" text)
  string(REGEX REPLACE "^// SPDX[^\n]*\n" "" text "${text}")
  string(REPLACE "${include}\n" "${text}" joined "${joined}")
endforeach()

if(joined MATCHES "\n *# *include[^\n]*")
  message(FATAL_ERROR "cuvec.cuh must stand alone, but has:${CMAKE_MATCH_0}")
endif()
# This writes only on a change, so that configuring alone rebuilds nothing.
file(CONFIGURE OUTPUT cuvec.cuh CONTENT "@joined@" @ONLY)
