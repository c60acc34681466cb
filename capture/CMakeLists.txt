# `clsweep check`, `clsweep record`, and the library that this puts into an application.
clsweep_room(checker USES tune formats)
clsweep_program(check "find the recorded launch at fault, and whose fault it is" check.c)
target_link_libraries(clsweep-check PRIVATE room_checker)

add_library(room_protocol INTERFACE)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/protocol")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/protocol" "${PROJECT_BINARY_DIR}/include/protocol/protocol" SYMBOLIC)
target_include_directories(room_protocol INTERFACE "${PROJECT_BINARY_DIR}/include/protocol"
                           $<TARGET_PROPERTY:room_base,INTERFACE_INCLUDE_DIRECTORIES>)

# The library lies at the same place from the programs in the build and in every installed tree.
set(library_folder ../lib/clsweep)
clsweep_room(recorder USES protocol case job)
target_compile_definitions(room_recorder PRIVATE
                           "CLSWEEP_LIBRARY_FROM_PROGRAMS=\"${library_folder}/libclsweep-capture.so\"")
clsweep_program(record "time an application's kernels, and keep them as cases" record.c)
target_link_libraries(clsweep-record PRIVATE room_recorder)

if(NOT WIN32)
  find_package(Threads REQUIRED)
  target_link_libraries(room_recorder PUBLIC Threads::Threads)

  # It runs inside other people's programs, so it links only the C library: nothing of base/, which
  # exits, and no sanitizer. A loader that takes it for a driver without devices would unload it.
  file(GLOB sources CONFIGURE_DEPENDS library/*.c)
  add_library(clsweep-capture MODULE ${sources})
  clsweep_show_headers(clsweep-capture "${CMAKE_CURRENT_SOURCE_DIR}/library")
  target_include_directories(clsweep-capture SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(clsweep-capture PRIVATE room_protocol Threads::Threads ${CMAKE_DL_LIBS})
  target_compile_options(clsweep-capture PRIVATE -fno-sanitize=all)
  target_link_options(clsweep-capture PRIVATE -fno-sanitize=all LINKER:-z,nodelete LINKER:-z,defs)
  set_target_properties(clsweep-capture PROPERTIES C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY
                        "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${library_folder}")
  add_dependencies(clsweep-record clsweep-capture)
  include(GNUInstallDirs)
  get_filename_component(prefix "${CMAKE_INSTALL_BINDIR}" DIRECTORY)
  string(JOIN / destination ${prefix} lib/clsweep)
  install(TARGETS clsweep-capture LIBRARY DESTINATION "${destination}")
endif()
