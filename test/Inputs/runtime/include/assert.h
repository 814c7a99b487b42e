#include <stdlib.h>

#undef assert
#define assert(Condition) ((Condition) ? (void)0 : abort())
#ifndef __cplusplus
#define static_assert _Static_assert
#endif
