# How MVTKit's own libraries and programs are compiled.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -fno-exceptions -fno-semantic-interposition
  -fvisibility-inlines-hidden $<$<BOOL:${MVTKIT_WERROR}>:-Werror>)

# One precompiled header serves every target. CMake precompiles for a target,
# and a target needs a source file.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
foreach(header MVTKitPrecompiled MVTKitPrecompiledAsserting)
  add_library(${header} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/Precompiled.cpp)
  target_link_libraries(${header} PRIVATE MVTKit::LLVMHeaders)
  target_precompile_headers(${header} PRIVATE cmake/Precompiled.h)
endforeach()
target_compile_options(MVTKitPrecompiledAsserting PRIVATE -UNDEBUG)

function(mvtkit_use_precompiled_header target)
  # -fPIC in place of the -fPIE that programs get, to match the header.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${target} PRIVATE -fPIC)
  # Other layers use code generator headers, whose classes change with NDEBUG.
  if(MVTKIT_ASSERTIONS AND target MATCHES "^MVTKitLegal")
    target_compile_options(${target} PRIVATE -UNDEBUG)
    target_precompile_headers(${target} REUSE_FROM MVTKitPrecompiledAsserting)
  else()
    target_precompile_headers(${target} REUSE_FROM MVTKitPrecompiled)
  endif()
endfunction()

# mvtkit_add_objects(<target> <source>...)
# Compiles sources that more than one library or program is linked from.
function(mvtkit_add_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE MVTKit::ValueTypes)
  add_dependencies(${target} MVTKitOperations)
  mvtkit_use_precompiled_header(${target})
endfunction()

# mvtkit_add_layer(<name> <library>... [SOURCES <source>...])
# Builds the sources, by default those below the current folder, as
# MVTKit::<name>.
function(mvtkit_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" SOURCES)
  if(NOT arg_SOURCES)
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(MVTKit${name} STATIC ${arg_SOURCES})
  add_library(MVTKit::${name} ALIAS MVTKit${name})
  set_target_properties(MVTKit${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(MVTKit${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  target_link_libraries(MVTKit${name} PUBLIC ${arg_UNPARSED_ARGUMENTS} MVTKit::LLVM)
  mvtkit_use_precompiled_header(MVTKit${name})
  set_property(GLOBAL APPEND PROPERTY MVTKIT_LAYERS MVTKit${name})
endfunction()

# mvtkit_add_program(<name> <library>...)
# Builds the sources in the current folder as a program.
function(mvtkit_add_program name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} MVTKit::LLVM)
  mvtkit_use_precompiled_header(${name})
endfunction()

# mvtkit_add_tool(<name> <source>...)
# Builds a program for users, which may call any layer.
function(mvtkit_add_tool name)
  add_executable(${name} ${ARGN})
  add_executable(MVTKit::${name} ALIAS ${name})
  get_property(layers GLOBAL PROPERTY MVTKIT_LAYERS)
  target_link_libraries(${name} PRIVATE MVTKitTool MVTKitReport ${layers})
  mvtkit_use_precompiled_header(${name})
endfunction()

# Adds each folder below the current one that has a CMakeLists.txt.
function(mvtkit_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
