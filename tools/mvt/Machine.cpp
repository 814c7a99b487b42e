//===- Machine.cpp - Options that say where generated cases will run ------===//

#include "Machine.h"

using namespace llvm;
using namespace mvtkit;

/// A case's buffers and literals grow with its type.
static constexpr uint64_t MaxTypeBits = 1 << 16;

MachineOptions::MachineOptions(Command &C)
    : TripleName("mtriple", cl::sub(C), cl::value_desc("triple"),
                 cl::desc("The triple of the cases")),
      Layout("data-layout", cl::sub(C), cl::value_desc("string"),
             cl::desc("For a table that has none (default: the triple's)")),
      VScale("vscale", cl::sub(C), cl::init(1), cl::value_desc("N"),
             cl::desc("The vscale at which they will run (default: 1)")),
      AddressSpace("address-space", cl::sub(C), cl::value_desc("N"),
                   cl::desc("Where the parameters point of functions that are "
                            "only compiled")),
      AnyNaN("any-nan", cl::sub(C),
             cl::desc("Accept any fraction in a NaN that arithmetic makes")) {}

Triple MachineOptions::getTriple() const {
  return Triple(TripleName.empty() ? "" : Triple::normalize(TripleName));
}

Expected<fuzz::CheckOptions> MachineOptions::get(const Target *T) const {
  if (VScale < 1 || VScale > 1024)
    return createStringError("--vscale must be from 1 to 1024");
  if (!isUInt<24>(AddressSpace))
    return createStringError("--address-space needs a number below 2^24");
  std::string Text = T ? T->getDataLayout().str() : "";
  if (Text.empty())
    Text = Layout.empty() ? getTriple().computeDataLayout() : Layout.getValue();
  if (Error E = DataLayout::parse(Text).takeError())
    return createStringError("bad data layout: " + toString(std::move(E)));
  return fuzz::CheckOptions{Text.empty() ? "e" : Text, VScale, AnyNaN};
}

ToolchainOptions::ToolchainOptions(Command &C)
    : Compile("llc", cl::sub(C), cl::value_desc("command"),
              cl::desc("The backend, called as: COMMAND IN.bc -o OUT")),
      Run("run", cl::sub(C), cl::value_desc("command"),
          cl::desc("Links and runs its output, called as: COMMAND OUT")),
      Seconds("timeout", cl::sub(C), cl::init(20), cl::value_desc("seconds"),
              cl::desc("The limit on each call of those (default: 20)")) {}

Expected<fuzz::Toolchain> ToolchainOptions::get() const {
  if (Compile.empty())
    return createStringError("no backend was given; add --llc with the command "
                             "that compiles");
  if (!Seconds)
    return createStringError("--timeout must be at least 1");
  return fuzz::Toolchain{Compile, Run, Seconds};
}

Expected<VT> mvtkit::parseCaseType(StringRef Name) {
  Expected<VT> Type = parseTypeArgument(Name);
  if (!Type)
    return Type;
  if (!Type->isInteger() && !Type->isFloatingPoint() &&
      !Type->getScalarType().isPointer())
    return createStringError("'" + Name +
                             "' holds no integers, floats or pointers");
  uint64_t Lanes = Type->isVector() ? Type->getVectorMinNumElements() : 1;
  if (Lanes * std::max<uint64_t>(Type->getScalarSizeInBits(), 8) > MaxTypeBits)
    return createStringError("'" + Name + "' is too large for a program");
  return Type;
}
