# The installed tree, which can be moved, and the Debian package.
include(CMakePackageConfigHelpers)

get_property(targets GLOBAL PROPERTY MVTKIT_LAYERS)
if(TARGET MVTKitPlugin)
  set_target_properties(MVTKitPlugin PROPERTIES EXPORT_NAME Plugin)
  list(APPEND targets MVTKitPlugin)
endif()
install(TARGETS ${targets} MVTKitC mvt mvt-tblgen EXPORT MVTKit
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib
  INCLUDES DESTINATION include)
install(DIRECTORY include/mvtkit include/mvtkit-c TYPE INCLUDE)
configure_file(cmake/mvtkit.pc.in mvtkit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/mvtkit.pc DESTINATION lib/pkgconfig)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/mvtkit TYPE INCLUDE
  FILES_MATCHING PATTERN *.inc PATTERN targets EXCLUDE)
install(DIRECTORY targets DESTINATION include/mvtkit)
install(DIRECTORY docs DESTINATION share/doc/mvtkit OPTIONAL)
install(DIRECTORY examples DESTINATION share/doc/mvtkit USE_SOURCE_PERMISSIONS OPTIONAL)
install(FILES README.md DESTINATION share/doc/mvtkit OPTIONAL)

set(package lib/cmake/MVTKit)
configure_package_config_file(cmake/MVTKitConfig.cmake.in package/MVTKitConfig.cmake
  INSTALL_DESTINATION ${package} NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/MVTKitConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package})
install(FILES llvm-config.cmake DESTINATION ${package} RENAME MVTKitLLVM.cmake)
install(EXPORT MVTKit NAMESPACE MVTKit:: DESTINATION ${package} FILE MVTKitTargets.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME mvtkit)
set(CPACK_PACKAGE_CONTACT "The MVTKit project")
set(CPACK_PACKAGE_DESCRIPTION
  "One TableGen file says which types and operations a target has. From it come\n\
the type mapping, the backend's set-up, a pass that makes any IR legal, and tests.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps finds the C and C++ libraries, but may credit libLLVM to the
# package of a link to it. The rest is what find_package(MVTKit) needs.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm22, llvm-22-dev, llvm-22-tools, zlib1g-dev, libzstd-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.25), clang-22")
include(CPack)
