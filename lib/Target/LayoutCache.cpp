//===- LayoutCache.cpp - Remembers each type's layout ---------------------===//

#include "mvtkit/Target/Target.h"

using namespace mvtkit;

const Layout &Target::computeLayout(VT Type) const {
  // Two threads may both add a type. The answers are equal, so either will do.
  auto *New = new CachedLayout{Type, nullptr, Layout::compute(*this, Type)};
  std::atomic<const CachedLayout *> &Bucket = getBucket(Type);
  while (!Bucket.compare_exchange_weak(New->Next, New))
    ;
  return New->Value;
}
