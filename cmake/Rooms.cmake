# A room is a folder that is a library of its own. It sees its own headers and those of the rooms
# that it USES, which must exist by then, so an include against the order does not compile.
#
#   clsweep_room(FOLDER [USES ROOM...] [LINKS LIBRARY...])
#
# Its name is the folder's, its target room_NAME, and its headers are included as "NAME/file.h".

# Lets TARGET and its users include the folder's headers, and none of its neighbours'.
function(clsweep_show_headers target folder)
  get_filename_component(name "${folder}" NAME)
  set(window "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${window}")
  file(CREATE_LINK "${folder}" "${window}/${name}" SYMBOLIC)
  target_include_directories(${target} PUBLIC "${window}")
endfunction()

function(clsweep_use target)
  foreach(used IN LISTS ARGN)
    if(NOT TARGET room_${used})
      message(FATAL_ERROR "${target} uses ${used}, which is no room below it.")
    endif()
    target_link_libraries(${target} PUBLIC room_${used})
  endforeach()
endfunction()

function(clsweep_room folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  get_filename_component(folder "${folder}" ABSOLUTE)
  get_filename_component(name "${folder}" NAME)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.c")
  list(FILTER sources EXCLUDE REGEX "/${CLSWEEP_OTHER_OS}_[a-z_]*\\.c$")
  add_library(room_${name} STATIC ${sources})
  clsweep_show_headers(room_${name} "${folder}")
  clsweep_use(room_${name} ${arg_USES})
  target_link_libraries(room_${name} PUBLIC ${arg_LINKS})
endfunction()
