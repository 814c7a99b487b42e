//===- Settings.h - A table and options, as text and in a module ----------===//

#ifndef MVTKIT_TOOLS_PLUGIN_SETTINGS_H
#define MVTKIT_TOOLS_PLUGIN_SETTINGS_H

#include "mvtkit/Legalize/Legalize.h"
#include "mvtkit/Target/Target.h"

namespace mvtkit::plugin {

/// What a user asks of a pass.
struct Settings {
  std::string Table, Features;
  LegalizeOptions Options;
  /// If not empty, the table itself, of which Table is then only the name.
  std::string JSON = "";

  /// Reads the \p Parameters of \p Pass: `target=T;features=+a`.
  static llvm::Expected<Settings> parse(llvm::StringRef Pass,
                                        llvm::StringRef Parameters);
  /// The table for \p M. Adds those of its functions to Options.
  llvm::Expected<Target> load(const llvm::Module &M);
};

/// Records \p S, whose table is \p T, in the flags of \p M, so that a link
/// needs neither options nor files. Modules that differ in them cannot be
/// merged.
void remember(llvm::Module &M, const Target &T, const Settings &S);
bool remembersSettings(const llvm::Module &M);
/// What remember() has recorded.
llvm::Expected<Settings> recall(const llvm::Module &M);

} // namespace mvtkit::plugin

#endif // MVTKIT_TOOLS_PLUGIN_SETTINGS_H
