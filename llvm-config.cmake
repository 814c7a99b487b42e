# Finds LLVM 22, lit and FileCheck, and defines the target MVTKit::LLVM.
include_guard(GLOBAL)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_program(MVTKIT_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR})
find_program(MVTKIT_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR})

# LLVM's headers, and the definitions that its binaries were built with. Some
# classes change size with NDEBUG, so it follows LLVM and not the build type.
add_library(MVTKit::LLVMHeaders INTERFACE IMPORTED GLOBAL)
target_include_directories(MVTKit::LLVMHeaders INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_features(MVTKit::LLVMHeaders INTERFACE cxx_std_17)
if(NOT LLVM_ENABLE_ASSERTIONS)
  target_compile_definitions(MVTKit::LLVMHeaders INTERFACE NDEBUG)
endif()

# TableGen is not in libLLVM.so, and its own CMake target would bring a second,
# static copy of Support.
add_library(MVTKit::LLVMTableGen STATIC IMPORTED GLOBAL)
set_target_properties(MVTKit::LLVMTableGen PROPERTIES
  IMPORTED_LOCATION ${LLVM_LIBRARY_DIR}/libLLVMTableGen.a
  INTERFACE_LINK_LIBRARIES MVTKit::LLVM)

add_library(MVTKit::LLVM INTERFACE IMPORTED GLOBAL)
target_link_libraries(MVTKit::LLVM INTERFACE MVTKit::LLVMHeaders LLVM)
