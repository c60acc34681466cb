# What a build for Windows with MinGW-w64 adds. scripts/package.sh makes one.
set(CLSWEEP_OTHER_OS posix)

add_compile_definitions(_POSIX_THREAD_SAFE_FUNCTIONS) # for gmtime_r
# The programs get C99's printf, but gcc would check their formats against Microsoft's.
add_compile_options(-Wno-format -Wno-format-security -Wno-format-nonliteral -Wno-format-y2k)
add_compile_definitions(_CRT_RAND_S) # declares rand_s
add_compile_options(-Wno-float-conversion) # MinGW's own isnan and isfinite trip it
# The stack is as large as on Linux, and gcc's own libraries need no DLL.
add_link_options(-static -Wl,--stack,8388608)

enable_language(RC)
file(WRITE "${PROJECT_BINARY_DIR}/manifest.rc" "1 24 \"${CMAKE_CURRENT_LIST_DIR}/windows.manifest\"\n")
add_library(manifest OBJECT "${PROJECT_BINARY_DIR}/manifest.rc")
