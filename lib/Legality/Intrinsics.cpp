//===- Intrinsics.cpp - The overloaded intrinsics that are no operation ---===//

#include "Legality/Intrinsics.h"

using namespace llvm;
using namespace mvtkit;

Treatment mvtkit::getTreatment(Intrinsic::ID ID) {
  using namespace Intrinsic;
  switch (ID) {
  // Hints and queries.
  case annotation:
  case expect:
  case expect_with_probability:
  case fake_use:
  case is_constant:
  case objectsize:
  case ssa_copy:
  // Arithmetic by another name.
  case load_relative:
  case loop_decrement_reg:
  case start_loop_iterations:
  case test_start_loop_iterations:
    return Treatment::Legalized;

  // State of the machine, whose width the program has named.
  case get_dynamic_area_offset:
  case get_fpenv:
  case get_fpmode:
  case loop_decrement:
  case read_register:
  case read_volatile_register:
  case set_fpenv:
  case set_fpmode:
  case set_loop_iterations:
  case test_set_loop_iterations:
  case write_register:
  // Calls, which follow the signature of what they call.
  case callbr_landingpad:
  case experimental_deoptimize:
  case experimental_gc_relocate:
  case experimental_gc_result:
  case experimental_gc_statepoint:
  case experimental_patchpoint:
  // What a pass of LLVM's replaces.
  case alloc_token_id:
  case coro_align:
  case coro_alloca_alloc:
  case coro_size:
  case coro_suspend_async:
  case coro_suspend_retcon:
  case experimental_gc_get_pointer_base:
  case experimental_gc_get_pointer_offset:
  // Only the address space varies.
  case addressofreturnaddress:
  case eh_exceptionpointer:
  case eh_typeid_for:
  case frameaddress:
  case invariant_end:
  case invariant_start:
  case launder_invariant_group:
  case lifetime_end:
  case lifetime_start:
  case prefetch:
  case preserve_array_access_index:
  case preserve_struct_access_index:
  case preserve_union_access_index:
  case protected_field_ptr:
  case ptr_annotation:
  case sponentry:
  case stackaddress:
  case stackrestore:
  case stacksave:
  case strip_invariant_group:
  case thread_pointer:
  case threadlocal_address:
  case vacopy:
  case vaend:
  case var_annotation:
  case vastart:
    return Treatment::Boundary;
  default:
    return ID != not_intrinsic && isOverloaded(ID) && !isTargetIntrinsic(ID)
               ? Treatment::Reported
               : Treatment::Boundary;
  }
}
