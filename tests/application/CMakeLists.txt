# A small application for `clsweep record` to record. It opens the OpenCL loader itself.
find_package(Threads REQUIRED)
add_executable(awkward awkward.c)
target_link_libraries(awkward PRIVATE opencl_headers Threads::Threads ${CMAKE_DL_LIBS})
clsweep_embed(awkward tests/application/awkward.cl)
target_compile_options(awkward PRIVATE -fno-sanitize=all)
target_link_options(awkward PRIVATE -fno-sanitize=all)
