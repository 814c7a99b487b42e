cmake_minimum_required(VERSION 3.25)
project(Consumer CXX)

if(FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(MVTKit GIT_REPOSITORY ${FETCH_FROM} GIT_TAG main)
  FetchContent_MakeAvailable(MVTKit)
else()
  find_package(MVTKit 0.1 REQUIRED)
endif()

add_executable(mapping mapping.cpp)
target_link_libraries(mapping PRIVATE MVTKit::ValueTypes)

add_executable(legalize legalize.cpp)
target_link_libraries(legalize PRIVATE MVTKit::Legalize)
mvtkit_tablegen(Mine.inc mine.td -gen-target TARGET legalize)
