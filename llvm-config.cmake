# Finds LLVM 22, lit and FileCheck. Defines the target MVTKit::LLVM and the
# function mvtkit_tablegen(). The installed package includes this file too, under
# another name, because find_package(LLVM) would take this one for LLVM's own.

# LLVM's package runs feature tests in C.
enable_language(C)
find_package(LLVM 22.1 REQUIRED CONFIG GLOBAL HINTS ${MVTKIT_LLVM_HINT} /usr/lib/llvm-22)
find_program(MVTKIT_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR})
find_program(MVTKIT_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR})
if(TARGET MVTKit::LLVM)
  return()
endif()

# LLVM's headers, and the definitions that its binaries were built with. Some
# classes change size with NDEBUG, so it follows LLVM and not the build type.
add_library(MVTKit::LLVMHeaders INTERFACE IMPORTED GLOBAL)
target_include_directories(MVTKit::LLVMHeaders INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_features(MVTKit::LLVMHeaders INTERFACE cxx_std_17)
if(NOT LLVM_ENABLE_ASSERTIONS)
  target_compile_definitions(MVTKit::LLVMHeaders INTERFACE NDEBUG)
endif()

add_library(MVTKit::LLVM INTERFACE IMPORTED GLOBAL)
target_link_libraries(MVTKit::LLVM INTERFACE MVTKit::LLVMHeaders LLVM)

# TableGen is not in libLLVM.so, and its own CMake target would bring a second,
# static copy of Support.
add_library(MVTKit::LLVMTableGen STATIC IMPORTED GLOBAL)
set_target_properties(MVTKit::LLVMTableGen PROPERTIES
  IMPORTED_LOCATION ${LLVM_LIBRARY_DIR}/libLLVMTableGen.a
  INTERFACE_LINK_LIBRARIES MVTKit::LLVM)

# mvtkit_tablegen(<output> <input.td> <flag>... [TARGET <target>])
#
# Runs mvt-tblgen whenever the input, or a file that it includes, has changed.
# The paths are relative to the current binary and source folders. With TARGET,
# that target is built after the output and can #include it. An output that comes
# out the same keeps its time stamp, so nothing is recompiled for it.
function(mvtkit_tablegen output input)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "TARGET;GENERATOR" "")
  if(NOT arg_GENERATOR)
    set(arg_GENERATOR MVTKit::mvt-tblgen)
  endif()
  cmake_path(ABSOLUTE_PATH input)
  cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${output}
    COMMAND ${arg_GENERATOR} ${arg_UNPARSED_ARGUMENTS} ${input}
            -o ${output} -d ${output}.d --write-if-changed
    DEPENDS ${arg_GENERATOR} ${input}
    DEPFILE ${output}.d
    VERBATIM)
  if(arg_TARGET)
    target_sources(${arg_TARGET} PRIVATE ${output})
    target_include_directories(${arg_TARGET} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  endif()
endfunction()
