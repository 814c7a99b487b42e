//===- Load.cpp - Finds a table by its name or path -----------------------===//

#include "mvtkit/Target/Suggest.h"
#include "mvtkit/Target/Target.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include "BuiltinTables.inc"

using namespace llvm;
using namespace mvtkit;

ArrayRef<const Table *> mvtkit::getBuiltinTables() {
  static constexpr const Table *Tables[] = {
#define MVTKIT_VISIT_TABLE(Name) &tables::Name,
#include "BuiltinTables.inc"
  };
  return Tables;
}

bool Target::isBuiltin() const {
  return is_contained(getBuiltinTables(), Source.get());
}

Expected<Target> Target::load(StringRef Name, StringRef Features) {
  SmallVector<StringRef> Names;
  for (const Table *T : getBuiltinTables()) {
    if (T->Name == Name)
      return create(*T, Features);
    Names.push_back(T->Name);
  }
  if (Name == "auto")
    return createStringError("'auto' is the table for a module, and there is "
                             "none here; 'mvt import' writes one for a triple");
  if (Name.ends_with_insensitive(".td"))
    return createStringError("cannot read a .td file here; convert it with "
                             "'mvt-tblgen -gen-json " +
                             Name + " -o table.json'");
  if (!sys::path::has_parent_path(Name) && !Name.contains('.') &&
      !sys::fs::is_regular_file(Name))
    return createStringError("unknown target '" + Name + "'" +
                             suggest(Name, Names));

  auto File = MemoryBuffer::getFile(Name);
  if (!File)
    return make_error<TableError>(SourceLocation{Name},
                                  "cannot read the table: " +
                                      File.getError().message());
  auto Read = readJSON((*File)->getBuffer(), Name);
  if (!Read)
    return Read.takeError();
  return create(std::move(*Read), Features);
}
