# clsweep_embed(TARGET FILE...) builds text files into TARGET. kernels/store.cl becomes the string
# `const char store_cl[]`, which its user declares extern.

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${INPUT}" hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  file(WRITE "${OUTPUT}" "const char ${SYMBOL}[] = {${bytes} 0};\n")
  return()
endif()

function(clsweep_embed target)
  set(script "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
  foreach(file IN LISTS ARGN)
    get_filename_component(input "${file}" ABSOLUTE BASE_DIR "${PROJECT_SOURCE_DIR}")
    get_filename_component(name "${file}" NAME)
    string(MAKE_C_IDENTIFIER "${name}" symbol)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}/${symbol}.c")
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${input}" "-DOUTPUT=${output}" "-DSYMBOL=${symbol}"
              -P "${script}"
      DEPENDS "${input}" "${script}"
      COMMENT "Embedding ${file}"
      VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endforeach()
endfunction()
