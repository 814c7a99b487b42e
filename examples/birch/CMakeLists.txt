cmake_minimum_required(VERSION 3.25)
project(Birch LANGUAGES CXX)

find_package(MVTKit REQUIRED)

add_library(Birch MODULE
  BirchAssembly.cpp BirchFrame.cpp BirchSelector.cpp
  BirchTarget.cpp)
set_target_properties(Birch PROPERTIES PREFIX "")
target_link_libraries(Birch PRIVATE MVTKit::CodeGen)
target_precompile_headers(Birch PRIVATE Birch.h)

# From the table: the C++ that sets everything up, and the registers' types.
mvtkit_tablegen(BirchGenTable.inc BirchTable.td -gen-target TARGET Birch)
mvtkit_tablegen(BirchGenRegisterTypes.td BirchTable.td -gen-register-types)

# From Birch.td, by LLVM's own generator.
function(birch_tablegen part action)
  mvtkit_tablegen(BirchGen${part}.inc Birch.td ${action}
    -I ${LLVM_INCLUDE_DIR} -I ${CMAKE_CURRENT_BINARY_DIR}
    GENERATOR ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen TARGET Birch)
  add_custom_command(OUTPUT BirchGen${part}.inc APPEND
    DEPENDS BirchGenRegisterTypes.td)
endfunction()
birch_tablegen(AsmWriter -gen-asm-writer)
birch_tablegen(GlobalISel -gen-global-isel)
birch_tablegen(InstrInfo -gen-instr-info)
birch_tablegen(RegisterInfo -gen-register-info)
birch_tablegen(SubtargetInfo -gen-subtarget)

configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py @ONLY)
add_custom_target(check-birch COMMAND ${MVTKIT_LIT} -sv test DEPENDS Birch
  USES_TERMINAL)
