# Finds what a user's build needs, and names the package of whatever is missing.

function(clsweep_missing what debian fedora)
  message(FATAL_ERROR "${what} not found. Install ${debian} (Debian, Ubuntu) or ${fedora} (Fedora).")
endfunction()

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  clsweep_missing("The OpenCL headers or loader were" ocl-icd-opencl-dev "'pkgconfig(OpenCL)'")
endif()

# clsweep makes OpenCL 1.2 calls. SVM calls need the 2.0 declarations, and a device that has SVM.
add_library(opencl_headers INTERFACE)
target_include_directories(opencl_headers SYSTEM INTERFACE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(opencl_headers INTERFACE CL_TARGET_OPENCL_VERSION=200
                           CL_USE_DEPRECATED_OPENCL_1_2_APIS)

# libcsv ships neither a pkg-config nor a CMake file, and Jansson no CMake file.
function(clsweep_library target name debian fedora)
  string(TOUPPER ${target} prefix)
  find_path(${prefix}_INCLUDE_DIR ${name}.h)
  find_library(${prefix}_LIBRARY ${name})
  if(NOT ${prefix}_INCLUDE_DIR OR NOT ${prefix}_LIBRARY)
    clsweep_missing("${target} was" ${debian} ${fedora})
  endif()
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${${prefix}_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${${prefix}_INCLUDE_DIR}")
endfunction()
clsweep_library(libcsv csv libcsv-dev libcsv-devel)
clsweep_library(Jansson jansson libjansson-dev jansson-devel)

find_package(OpenMP QUIET COMPONENTS C)
if(NOT OpenMP_C_FOUND)
  message(STATUS "No OpenMP: host-side work will use one thread")
endif()
