# The `clsweep` command. It links no OpenCL, so result files can be read on any machine.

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

# From rows to comparisons, which clsweep-ab and the unit tests need too.
file(GLOB shared_sources CONFIGURE_DEPENDS dataset/*.c table/*.c compare/*.c)
add_library(clsweep_results STATIC ${shared_sources})
target_include_directories(clsweep_results PUBLIC .)
target_link_libraries(clsweep_results PUBLIC clsweep_core)

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
list(REMOVE_ITEM sources ${shared_sources})
add_executable(clsweep ${sources})
target_include_directories(clsweep PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(clsweep PRIVATE clsweep_results)

file(GLOB scripts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/plots/*.gp")
clsweep_embed(clsweep ${scripts} tools/report/report.css)

if(CLSWEEP_TESTS)
  # Built here with any compiler so that it cannot rot; scripts/fuzz.sh links it with libFuzzer.
  add_library(reader_fuzz OBJECT "${PROJECT_SOURCE_DIR}/tests/fuzz/reader_fuzz.c")
  target_link_libraries(reader_fuzz PRIVATE clsweep_core)
endif()
