# `cmake --install` and the packages. Programs find each other in their own folder, so an installed
# tree can be moved.
include(GNUInstallDirs)

get_property(programs GLOBAL PROPERTY CLSWEEP_PROGRAMS)
list(TRANSFORM programs PREPEND clsweep-)
install(TARGETS clsweep ${programs} RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
install(FILES README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
# With what the pages link to, and the files that their examples read.
install(DIRECTORY docs examples results DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES tests/README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}/tests")
install(FILES plots/summary.svg DESTINATION "${CMAKE_INSTALL_DOCDIR}/plots")

# The programs write their own manuals, so they must be able to run here.
if(NOT CMAKE_CROSSCOMPILING)
  include(cmake/Manuals.cmake)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/share/man/" DESTINATION "${CMAKE_INSTALL_MANDIR}")
  install(DIRECTORY "${PROJECT_BINARY_DIR}/share/bash-completion" "${PROJECT_BINARY_DIR}/share/zsh"
          DESTINATION "${CMAKE_INSTALL_DATADIR}")
  # Debian's zsh looks in vendor-completions under /usr, and in site-functions under /usr/local.
  install(FILES "${PROJECT_BINARY_DIR}/share/zsh/site-functions/_clsweep"
          DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
endif()

set(CPACK_GENERATOR "TGZ;DEB")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clsweep maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Measures any OpenCL device and tunes kernels, checks every result,
and writes one CSV row for each point, also when the driver crashes or hangs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, gnuplot-nox | gnuplot")
include(CPack)
