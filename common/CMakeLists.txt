# The half that every program shares. It knows nothing of OpenCL.
file(GLOB core_sources CONFIGURE_DEPENDS base/*.c cli/*.c results/*.c)
add_library(clsweep_core STATIC ${core_sources})
target_include_directories(clsweep_core PUBLIC .)
target_compile_definitions(clsweep_core PUBLIC CLSWEEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(clsweep_core PUBLIC libcsv m)
