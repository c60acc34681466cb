cmake_minimum_required(VERSION 3.16...4.0)
project(clsweep VERSION 0.3.0 LANGUAGES C
        DESCRIPTION "OpenCL microbenchmarks with verified results and CSV reports")

option(CLSWEEP_TESTS "Build the tests (needs cmocka, Bats and Miller)" OFF)
option(CLSWEEP_WERROR "Treat compiler warnings as errors" OFF)
option(CLSWEEP_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers) # tables leave their last members zero
if(CLSWEEP_WERROR)
  add_compile_options(-Werror)
endif()
if(CLSWEEP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=address,undefined)
endif()

set(CLSWEEP_OTHER_OS windows) # files whose names begin with this are left out
if(WIN32)
  include(cmake/Windows.cmake)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Rooms.cmake)
include(cmake/Benchmarks.cmake)

# Each folder may use those above it here.
add_subdirectory(common)
add_subdirectory(bench)
add_subdirectory(case)
add_subdirectory(tune)
add_subdirectory(capture)
add_subdirectory(tools)
include(cmake/Install.cmake)

if(CLSWEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(scripts)
endif()
