# The `clsweep` command, with a room for each of its commands. It links no OpenCL, so result files
# can be read on any machine.
add_library(room_commands INTERFACE)
target_include_directories(room_commands INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/commands.h" "${CMAKE_CURRENT_BINARY_DIR}/commands.h"
     SYMBOLIC)

clsweep_room(dataset USES summary)
clsweep_room(table USES dataset)
clsweep_room(best USES commands table)
clsweep_room(merge USES commands dataset)
clsweep_room(replay USES commands search table)
clsweep_room(compare USES commands table)
clsweep_room(survey USES compare)
clsweep_room(plot USES survey)
clsweep_room(report USES plot)
clsweep_room(reproduce USES device report)
add_subdirectory(ab)

file(GLOB scripts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/plots/*.gp")
clsweep_embed(room_plot ${scripts})
clsweep_embed(room_report tools/report/report.css)

add_executable(clsweep main.c)
clsweep_use(clsweep best merge replay reproduce)

# The programs it hands over to come from bench/, so a new benchmark changes nothing here.
get_property(programs GLOBAL PROPERTY CLSWEEP_PROGRAMS)
set(entries "")
foreach(name IN LISTS programs)
  get_property(summary GLOBAL PROPERTY CLSWEEP_SUMMARY_${name})
  string(REGEX REPLACE "([\\\\\"])" "\\\\\\1" summary "${summary}")
  string(APPEND entries "{\"${name}\", \"${summary}\"},\n")
endforeach()
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/programs.inc" CONTENT "${entries}")

# Those that `clsweep reproduce` may run on a row's word.
get_property(benchmarks GLOBAL PROPERTY CLSWEEP_BENCHMARKS)
list(JOIN benchmarks "\", \"" quoted)
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/benchmarks.inc" CONTENT "\"hold\", \"${quoted}\"\n")
