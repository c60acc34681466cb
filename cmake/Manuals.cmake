# Manual pages and shell completion, which the built programs write from their option tables.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  get_property(programs GLOBAL PROPERTY CLSWEEP_PROGRAMS)
  list(TRANSFORM programs PREPEND clsweep-)
  add_custom_command(
    OUTPUT manuals.stamp
    COMMAND "${CMAKE_COMMAND}" "-DBIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
            "-DSHARE=${PROJECT_BINARY_DIR}/share" -P "${CMAKE_CURRENT_LIST_FILE}"
    COMMAND "${CMAKE_COMMAND}" -E touch manuals.stamp
    DEPENDS clsweep ${programs} cmake/Manuals.cmake cmake/completion.bash cmake/completion.zsh
    COMMENT "Writing manual pages and completion"
    VERBATIM)
  add_custom_target(manuals ALL DEPENDS manuals.stamp)
  return()
endif()

function(ask_for form into)
  execute_process(COMMAND "${BIN}/clsweep" ${ARGN} --help=${form} OUTPUT_VARIABLE answer
                  RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "clsweep ${ARGN} --help=${form} failed: ${status}")
  endif()
  set(${into} "${answer}" PARENT_SCOPE)
endfunction()

set(bash_folder "${SHARE}/bash-completion/completions")
file(REMOVE_RECURSE "${SHARE}")
file(MAKE_DIRECTORY "${bash_folder}")

ask_for(man page)
file(WRITE "${SHARE}/man/man1/clsweep.1" "${page}")
ask_for(bash bash)
ask_for(zsh zsh)
string(REGEX MATCH "name:\\(([^)]*)\\)" _ "${zsh}")
string(REPLACE " " ";" commands "${CMAKE_MATCH_1}")

set(programs clsweep)
foreach(command IN LISTS commands)
  ask_for(man page ${command})
  file(WRITE "${SHARE}/man/man1/clsweep-${command}.1" "${page}.SH See also\n.BR clsweep (1)\n")
  foreach(shell bash zsh)
    ask_for(${shell} function ${command})
    string(APPEND ${shell} "\n${function}")
  endforeach()
  if(EXISTS "${BIN}/clsweep-${command}")
    string(APPEND programs " clsweep-${command}")
    file(CREATE_LINK clsweep "${bash_folder}/clsweep-${command}" SYMBOLIC)
  endif()
endforeach()

file(READ "${CMAKE_CURRENT_LIST_DIR}/completion.bash" dispatch)
file(WRITE "${bash_folder}/clsweep" "${dispatch}\n${bash}\ncomplete -F _clsweep_complete ${programs}\n")
file(READ "${CMAKE_CURRENT_LIST_DIR}/completion.zsh" dispatch)
string(REPLACE "_clsweep() {" "_clsweep_commands() {" zsh "${zsh}")
file(WRITE "${SHARE}/zsh/site-functions/_clsweep" "#compdef ${programs}\n\n${zsh}\n${dispatch}")
