include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tondo)
file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(programs tondo_cli)
if(TONDO_BUILD_VIEWER)
  list(APPEND programs tondo_viewer)
endif()
set_property(TARGET ${programs} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${lib_from_bin})
if(TONDO_RUNTIME_DIR)
  set_property(TARGET tondo tondo_shader_compiler ${programs} APPEND PROPERTY INSTALL_RPATH ${TONDO_RUNTIME_DIR})
  # Otherwise CMake pads their paths with empty entries, which make the loader search the working folder.
  set_target_properties(tondo tondo_shader_compiler ${programs} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
endif()
# A program built by an older compiler must take libstdc++ from where tondo does.
if(TONDO_BUNDLE)
  target_link_options(tondo INTERFACE "$<INSTALL_INTERFACE:LINKER:-rpath=$<INSTALL_PREFIX>/lib/tondo>")
elseif(TONDO_RUNTIME_DIR)
  target_link_options(tondo INTERFACE "$<INSTALL_INTERFACE:-L${TONDO_RUNTIME_DIR};LINKER:-rpath=${TONDO_RUNTIME_DIR}>")
endif()

install(TARGETS tondo EXPORT tondo LIBRARY COMPONENT library NAMELINK_COMPONENT development)
install(TARGETS tondo_shader_compiler LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT library)
install(TARGETS ${programs} COMPONENT program)
install(FILES LICENSE TYPE DOC COMPONENT program)
install(DIRECTORY include/tondo TYPE INCLUDE COMPONENT development)

# The public headers show no third-party type, so the list of targets is the whole package file.
install(EXPORT tondo NAMESPACE tondo:: FILE tondoConfig.cmake DESTINATION ${package_dir} COMPONENT development)
write_basic_package_version_file(tondoConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tondoConfigVersion.cmake DESTINATION ${package_dir} COMPONENT development)
