# Finds what a user's build needs, and names the package of whatever is missing.

function(clsweep_missing what debian fedora)
  message(FATAL_ERROR "${what} not found. Install ${debian} (Debian, Ubuntu) or ${fedora} (Fedora).")
endfunction()

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  clsweep_missing("The OpenCL headers or loader were" ocl-icd-opencl-dev ocl-icd-devel)
endif()

# libcsv ships neither a pkg-config nor a CMake file.
find_path(LIBCSV_INCLUDE_DIR csv.h)
find_library(LIBCSV_LIBRARY csv)
if(NOT LIBCSV_INCLUDE_DIR OR NOT LIBCSV_LIBRARY)
  clsweep_missing("libcsv was" libcsv-dev libcsv-devel)
endif()
add_library(libcsv UNKNOWN IMPORTED)
set_target_properties(libcsv PROPERTIES IMPORTED_LOCATION "${LIBCSV_LIBRARY}"
                      INTERFACE_INCLUDE_DIRECTORIES "${LIBCSV_INCLUDE_DIR}")

find_package(OpenMP QUIET COMPONENTS C)
if(NOT OpenMP_C_FOUND)
  message(STATUS "No OpenMP: host-side work will use one thread")
endif()
