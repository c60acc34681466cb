# Gathers bench/answers/NAME.c into the table DECLARED_ANSWERS of summary/answers.h. The programs
# that measure and the `clsweep` command both link it.

file(GLOB answer_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/bench/answers/*.c")
set(declarations "")
set(entries "")
foreach(source IN LISTS answer_sources)
  get_filename_component(name "${source}" NAME_WE)
  string(APPEND declarations "extern const answers ${name}_answers;\n")
  string(APPEND entries "    {\"${name}\", &${name}_answers},\n")
endforeach()
set(table "${CMAKE_CURRENT_BINARY_DIR}/declared_answers.c")
file(GENERATE OUTPUT "${table}" CONTENT "#include \"summary/answers.h\"\n\n${declarations}
const benchmark_answers DECLARED_ANSWERS[] = {\n${entries}    {0},\n};\n")
add_library(answers STATIC ${answer_sources} "${table}")
target_link_libraries(answers PRIVATE room_summary)
target_link_libraries(room_summary INTERFACE $<LINK_ONLY:answers>)
