cmake_minimum_required(VERSION 3.25)
project(Acorn LANGUAGES CXX)

find_package(MVTKit REQUIRED)

add_library(Acorn MODULE
  AcornAssembly.cpp AcornFrame.cpp AcornISel.cpp AcornLowering.cpp
  AcornTarget.cpp)
set_target_properties(Acorn PROPERTIES PREFIX "")
target_link_libraries(Acorn PRIVATE MVTKit::CodeGen)
target_precompile_headers(Acorn PRIVATE Acorn.h)

# From the table: the C++ that sets everything up, and the registers' types.
mvtkit_tablegen(AcornGenTable.inc AcornTable.td -gen-target TARGET Acorn)
mvtkit_tablegen(AcornGenRegisterTypes.td AcornTable.td -gen-register-types)

# From Acorn.td, by LLVM's own generator.
function(acorn_tablegen part action)
  mvtkit_tablegen(AcornGen${part}.inc Acorn.td ${action}
    -I ${LLVM_INCLUDE_DIR} -I ${CMAKE_CURRENT_BINARY_DIR}
    GENERATOR ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen TARGET Acorn)
  add_custom_command(OUTPUT AcornGen${part}.inc APPEND
    DEPENDS AcornGenRegisterTypes.td)
endfunction()
acorn_tablegen(AsmWriter -gen-asm-writer)
acorn_tablegen(DAGISel -gen-dag-isel)
acorn_tablegen(InstrInfo -gen-instr-info)
acorn_tablegen(RegisterInfo -gen-register-info)
acorn_tablegen(SubtargetInfo -gen-subtarget)

configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py @ONLY)
add_custom_target(check-acorn COMMAND ${MVTKIT_LIT} -sv test DEPENDS Acorn
  USES_TERMINAL)
