# clsweep-ab links every benchmark, the harness and the comparison.
function(list_benchmarks array property)
  get_property(names GLOBAL PROPERTY ${property})
  list(TRANSFORM names REPLACE ".+" "extern const benchmark \\0_benchmark" OUTPUT_VARIABLE declarations)
  list(TRANSFORM names REPLACE ".+" "&\\0_benchmark" OUTPUT_VARIABLE addresses)
  list(JOIN addresses ", " addresses)
  set(lists "${lists}${declarations};\nstatic const benchmark *const ${array}[] = {${addresses}, NULL};\n"
      PARENT_SCOPE)
endfunction()

set(lists "")
list_benchmarks(EVERY_BENCHMARK CLSWEEP_BENCHMARKS)
list_benchmarks(SUITE CLSWEEP_SUITE)
file(GENERATE OUTPUT ab_benchmarks.inc CONTENT "${lists}")

get_property(libraries GLOBAL PROPERTY CLSWEEP_BENCHMARKS)
list(TRANSFORM libraries APPEND _benchmark)
clsweep_program(ab "compare two drivers or settings, measured in turns" ab.c schedule.c sides.c)
target_include_directories(clsweep-ab PRIVATE .. "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(clsweep-ab PRIVATE ${libraries} clsweep_results)
