# clsweep-ab links every benchmark, the harness and the comparison.
get_property(every GLOBAL PROPERTY CLSWEEP_BENCHMARKS)
get_property(suite GLOBAL PROPERTY CLSWEEP_SUITE)
set(libraries "")
foreach(name IN LISTS every)
  get_property(library GLOBAL PROPERTY CLSWEEP_LIBRARY_${name})
  list(APPEND libraries ${library})
endforeach()
list(TRANSFORM every APPEND _benchmark)
list(TRANSFORM suite APPEND _benchmark)
list(JOIN every ", " declared)
list(JOIN every ", &" every_address)
list(JOIN suite ", &" suite_address)
file(GENERATE OUTPUT ab_benchmarks.inc CONTENT "extern const benchmark ${declared};
static const benchmark *const EVERY_BENCHMARK[] = {&${every_address}, NULL};
static const benchmark *const SUITE[] = {&${suite_address}, NULL};
")

clsweep_program(ab "compare two drivers or settings, measured in turns" ab.c schedule.c sides.c)
target_include_directories(clsweep-ab PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
clsweep_show_headers(clsweep-ab "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(clsweep-ab PRIVATE ${libraries} room_compare)
