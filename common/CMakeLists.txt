# The half that every program shares. It knows nothing of OpenCL.
file(GLOB core_sources CONFIGURE_DEPENDS base/*.c os/filter.c os/${CLSWEEP_OS}_*.c cli/*.c
     record/*.c formats/*.c summary/*.c search/*.c)
add_library(clsweep_core STATIC ${core_sources})
target_include_directories(clsweep_core PUBLIC .)
target_compile_definitions(clsweep_core PUBLIC CLSWEEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(clsweep_core PUBLIC libcsv Jansson m ${CMAKE_DL_LIBS})
if(WIN32)
  target_link_libraries(clsweep_core INTERFACE $<TARGET_OBJECTS:manifest>)
  add_dependencies(clsweep_core manifest)
endif()

# The half that measures.
file(GLOB harness_sources CONFIGURE_DEPENDS
     device/*.c patterns/*.c sweep/*.c opencl/*.c trace/*.c measure/*.c worker/*.c run/*.c)
add_library(clsweep_harness STATIC ${harness_sources})
clsweep_embed(clsweep_harness kernels/prelude.cl kernels/non_temporal.cl kernels/clock.cl
              common/trace/helpers.txt)
target_link_libraries(clsweep_harness PUBLIC clsweep_core OpenCL::OpenCL)
if(OpenMP_C_FOUND)
  target_link_libraries(clsweep_harness PUBLIC OpenMP::OpenMP_C)
endif()
