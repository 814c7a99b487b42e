// Makes main() return the line of the first check that fails.
#define EXPECT(Condition)                                                      \
  if (!(Condition))                                                            \
  return __LINE__
