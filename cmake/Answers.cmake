# Gathers bench/answers/NAME.c into the table DECLARED_ANSWERS of clsweep_core, where the programs
# that measure and the `clsweep` command both find it.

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
target_sources(clsweep_core PRIVATE ${answer_sources} "${table}")
