# Turns bench/NAME.c, or the folder bench/NAME, into the program clsweep-NAME, and tells the `clsweep` command about it.

function(clsweep_program name summary)
  add_executable(clsweep-${name} ${ARGN})
  target_link_libraries(clsweep-${name} PRIVATE room_program)
  target_compile_definitions(clsweep-${name} PRIVATE "CLSWEEP_NAME=\"${name}\""
                             "CLSWEEP_SUMMARY=\"${summary}\"")
  set_property(GLOBAL APPEND PROPERTY CLSWEEP_PROGRAMS ${name})
  set_property(GLOBAL PROPERTY CLSWEEP_SUMMARY_${name} "${summary}")
endfunction()

# A program whose `main` hands the benchmarks named in ARGN to the harness.
function(clsweep_harness_program name summary)
  set(declarations "")
  set(addresses "")
  set(libraries "")
  foreach(benchmark IN LISTS ARGN)
    string(APPEND declarations "extern const benchmark ${benchmark}_benchmark;\n")
    string(APPEND addresses "&${benchmark}_benchmark, ")
    get_property(library GLOBAL PROPERTY CLSWEEP_LIBRARY_${benchmark})
    list(APPEND libraries ${library})
  endforeach()
  configure_file("${PROJECT_SOURCE_DIR}/cmake/main.c.in" ${name}_main.c @ONLY)
  clsweep_program(${name} "${summary}" "${CMAKE_CURRENT_BINARY_DIR}/${name}_main.c")
  target_link_libraries(clsweep-${name} PRIVATE ${libraries})
endfunction()

# Makes a program of the descriptor NAME_benchmark, which `library` defines.
function(clsweep_offer name summary library)
  target_compile_definitions(${library} PRIVATE "CLSWEEP_NAME=\"${name}\""
                             "CLSWEEP_SUMMARY=\"${summary}\"")
  set_property(GLOBAL PROPERTY CLSWEEP_LIBRARY_${name} ${library})
  set_property(GLOBAL APPEND PROPERTY CLSWEEP_BENCHMARKS ${name})
  clsweep_harness_program(${name} "${summary}" ${name})
endfunction()

function(clsweep_benchmark name summary)
  cmake_parse_arguments(PARSE_ARGV 2 arg SUITE "" KERNELS)
  file(GLOB sources CONFIGURE_DEPENDS ${name}.c ${name}/*.c)
  add_library(${name}_benchmark STATIC ${sources})
  if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
    clsweep_show_headers(${name}_benchmark "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
  endif()
  clsweep_use(${name}_benchmark measure)
  list(TRANSFORM arg_KERNELS PREPEND kernels/)
  clsweep_embed(${name}_benchmark ${arg_KERNELS})
  clsweep_offer(${name} "${summary}" ${name}_benchmark)
  if(arg_SUITE)
    set_property(GLOBAL APPEND PROPERTY CLSWEEP_SUITE ${name})
  endif()
endfunction()

# One program for all the SUITE benchmarks, so that a device is opened once for all of them.
function(clsweep_suite name summary)
  get_property(suite GLOBAL PROPERTY CLSWEEP_SUITE)
  clsweep_harness_program(${name} "${summary}" ${suite})
endfunction()
