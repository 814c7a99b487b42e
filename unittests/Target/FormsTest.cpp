//===- FormsTest.cpp - Generated C++, JSON and .td answer alike -----------===//

#include "Everything.inc"
#include "mvtkit/TableGen/Reader.h"
#include "mvtkit/Target/Target.h"
#include "llvm/Support/Path.h"
#include "llvm/TableGen/Record.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mvtkit;

namespace {

std::shared_ptr<const Table> readSource(const Twine &Path) {
  RecordKeeper Records;
  EXPECT_TRUE(parseRecords(Path.str(),
                           {{SOURCE_DIR "/include", SOURCE_DIR "/targets"}, {}},
                           Records));
  return cantFail(readTable(Records));
}

std::string toJSON(const Table &T) {
  std::string Text;
  raw_string_ostream OS(Text);
  writeJSON(T, OS);
  return Text;
}

/// Every answer that a target gives, as numbers.
std::vector<uint64_t> getAnswers(const Target &T) {
  std::vector<uint64_t> All = {
      T.hasRuntimeLibrary(),     T.hasCLibrary(),
      T.splitsSignatures(),      T.hasUnalignedAccess(),
      T.getAssumedVScale(),      T.getMaxArgumentRegisters(),
      T.getMaxReturnRegisters(), T.getFeatures(),
      T.getMaxInlineLanes(),     T.hasAtomicLoadStore(),
      T.getAccessWidths().size()};
  append_range(All, T.getAccessWidths());
  append_range(All, T.getAtomicWidths());
  append_range(All, T.getDataLayout());
  append_range(All, T.getName());
  for (unsigned Space : {0, 1, 3, 7})
    for (Op O : {Op::load, Op::store, Op::cmpxchg}) {
      All.push_back(T.getWidths(O, Space).size());
      append_range(All, T.getWidths(O, Space));
    }
  for (const Formula &F : T.getRewrites())
    All.insert(All.end(), {uint64_t(F.Operation), F.Steps.size()});
  std::vector<VT> Types = T.getRegisterTypes();
  append_range(Types, ArrayRef<VT>{VT::i1, VT::i64, VT::i128, VT::f32,
                                   VT::v6i16, VT::v7i16, VT::nxv3i32});
  for (VT Type : Types) {
    All.insert(All.end(),
               {Type.getRawBits(), T.isRegisterType(Type), T.isPartial(Type),
                uint64_t(T.getVectorPreference(Type))});
    for (Op O : allOps()) {
      const Rule *R = T.findRule(O, Type);
      All.insert(All.end(), {uint64_t(T.getAction(O, Type)),
                             T.getPromotedType(O, Type).getRawBits(),
                             R ? R->Location.Line : 0});
      append_range(All, T.getConstants(O, Type));
      if (getInfo(O).TwoTypes)
        for (VT From : Types)
          All.push_back(uint64_t(T.getAction(O, Type, From)));
    }
  }
  return All;
}

void expectAlike(const Table &Generated, const Table &Other) {
  EXPECT_EQ(toJSON(Generated), toJSON(Other));
  Target A = cantFail(Target::create(Generated));
  Target B = cantFail(Target::create(Other));
  EXPECT_TRUE(getAnswers(A) == getAnswers(B));
  for (FeatureSet On = 0; On >> std::min<size_t>(Other.Features.size(), 5) == 0;
       ++On)
    EXPECT_TRUE(getAnswers(A.withFeatureSet(On)) ==
                getAnswers(B.withFeatureSet(On)));
}

TEST(Forms, BuiltinTables) {
  ASSERT_GE(getBuiltinTables().size(), 3U);
  for (const Table *T : getBuiltinTables()) {
    SCOPED_TRACE(T->Name.str());
    auto Source = readSource(SOURCE_DIR "/targets/" + T->Name + ".td");
    expectAlike(*T, *Source);
    expectAlike(*T, *cantFail(readJSON(toJSON(*Source), "table.json")));
  }
}

TEST(Forms, EveryPartOfTheLanguage) {
  expectAlike(tables::Everything,
              *readSource(SOURCE_DIR "/unittests/Target/Everything.td"));
  expectAlike(tables::Everything,
              cantFail(Target::load(BINARY_DIR "/Everything.json")).getTable());
  EXPECT_EQ(tables::Everything.Features[1].Description,
            "A \"fast\" multiplier?\?/ \\ */");
}

TEST(Forms, EveryTruncatedTableIsRefused) {
  std::string Text = toJSON(tables::Everything);
  for (size_t Size = 0; Size < Text.size() - 1; Size += 7)
    EXPECT_THAT(
        toString(readJSON(Text.substr(0, Size), "cut.json").takeError()),
        testing::ContainsRegex("^cut.json:[0-9]+:[0-9]+: error: damaged JSON"));
}

} // namespace
