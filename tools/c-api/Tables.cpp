//===- Tables.cpp - Value types and tables in the C interface -------------===//

#include "Handles.h"
#include "mvtkit/ValueTypes/TypeMap.h"
#include "llvm-c/Core.h"

using namespace llvm;
using namespace mvtkit;

static_assert(VT().getRawBits() == 0);
static_assert(MVTLegal == int(Action::Legal) &&
              MVTCustom == int(Action::Custom) &&
              MVTPromote == int(Action::Promote) &&
              MVTExpand == int(Action::Expand) &&
              MVTLibCall == int(Action::LibCall) &&
              MVTDefer == int(Action::Defer));

MVTValueType MVTGetValueType(LLVMTypeRef Type) {
  return Type ? TypeMap::getVT(unwrap(Type)).getRawBits() : 0;
}

LLVMTypeRef MVTGetIRType(LLVMContextRef Context, MVTValueType Type) {
  return Context && Type
             ? wrap(TypeMap(*unwrap(Context)).getType(VT::fromRawBits(Type)))
             : nullptr;
}

MVTValueType MVTParseValueType(const char *Name) {
  return expectedToOptional(VT::parse(Name)).value_or(VT()).getRawBits();
}

char *MVTGetValueTypeName(MVTValueType Type) {
  return LLVMCreateMessage(VT::fromRawBits(Type).getName().c_str());
}

static MVTFindingsRef give(Expected<Target> T, StringRef Name,
                           MVTTargetRef *Handle) {
  *Handle = T ? new MVTOpaqueTarget{std::move(*T)} : nullptr;
  return capi::report(T.takeError(), MVTBadTable, Name);
}

MVTFindingsRef MVTLoadTarget(const char *NameOrPath, const char *Features,
                             MVTTargetRef *Target) {
  if (!NameOrPath || !Target)
    return capi::reportNull();
  return give(Target::load(NameOrPath, Features), NameOrPath, Target);
}

MVTFindingsRef MVTParseTarget(const char *Text, size_t Length,
                              const char *Features, MVTTargetRef *Target) {
  if (!Text || !Target)
    return capi::reportNull();
  constexpr StringLiteral Name = "<table>";
  auto Read = readJSON({Text, Length}, Name);
  return give(Read ? Target::create(std::move(*Read), Features)
                   : Read.takeError(),
              Name, Target);
}

void MVTDisposeTarget(MVTTargetRef Target) { delete Target; }

size_t MVTGetLayout(MVTTargetRef Target, MVTValueType Type, MVTRun *Runs,
                    size_t Room) {
  if (!Target || !Type)
    return 0;
  ArrayRef<Layout::Run> All = Target->T.getLayout(VT::fromRawBits(Type)).Runs;
  for (const Layout::Run &R : All.take_front(Runs ? Room : 0))
    *Runs++ = {R.Part.getRawBits(), R.Lanes, R.Limbs, R.Count};
  return All.size();
}

MVTAction MVTGetAction(MVTTargetRef Target, const char *Operation,
                       MVTValueType Type, MVTValueType From) {
  std::optional<Op> O = expectedToOptional(parseOp(Operation));
  if (!Target || !O || !Type || getInfo(*O).TwoTypes != (From != 0))
    return MVTNoAction;
  return MVTAction(
      Target->T.getOutcome({*O, VT::fromRawBits(Type), VT::fromRawBits(From)}));
}
