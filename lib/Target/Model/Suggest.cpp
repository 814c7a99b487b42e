//===- Suggest.cpp - The nearest name to a misspelt one -------------------===//

#include "mvtkit/Target/Suggest.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>

using namespace llvm;

std::string mvtkit::suggest(StringRef Wrong, ArrayRef<StringRef> Names) {
  // Two edits mend a swap of letters. Of equally near names, one with the same
  // letters or the same start is the likelier.
  unsigned Limit = std::clamp<size_t>(Wrong.size() / 3, 2, 6);
  StringRef Best;
  std::tuple<unsigned, bool, bool> BestScore(Limit + 1, false, false);
  for (StringRef Name : Names) {
    unsigned Distance = Wrong.edit_distance_insensitive(Name, true, Limit);
    if (Distance > Limit || Distance >= Wrong.size())
      continue;
    bool Shuffled = std::is_permutation(Wrong.begin(), Wrong.end(),
                                        Name.begin(), Name.end());
    std::tuple Score(Shuffled ? 1U : Distance, !Shuffled,
                     !Name.starts_with(Wrong.take_front()));
    if (Score < BestScore) {
      BestScore = Score;
      Best = Name;
    }
  }
  if (!Best.empty())
    return ("; did you mean '" + Best + "'?").str();
  if (!Names.empty() && Names.size() <= 24)
    return "; expected one of: " + join(Names, ", ");
  return "";
}

Expected<mvtkit::VT> mvtkit::parseTypeName(StringRef Name) {
  Expected<VT> Type = VT::parse(Name);
  if (Type)
    return Type;
  std::string Message = toString(Type.takeError());
  // A well-formed name with a bad number has a remedy of its own.
  if (StringRef(Message).contains("write a name")) {
    static constexpr char Names[] =
#define MVTKIT_VALUE_TYPE(Name, Encoding) #Name " "
#include "mvtkit/ValueTypes/ValueTypes.inc"
        ;
    SmallVector<StringRef, 0> List;
    SplitString(Names, List);
    Message += suggest(Name, List);
  }
  return createStringError(Message);
}
