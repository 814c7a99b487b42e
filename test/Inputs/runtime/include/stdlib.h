#pragma once
#include <stddef.h>

_Noreturn void abort(void);
_Noreturn void exit(int Status);
void *malloc(size_t Size);
void *calloc(size_t Count, size_t Size);
void *realloc(void *Old, size_t Size);
void free(void *Block);
int abs(int X);
void qsort(void *Base, size_t Count, size_t Size,
           int (*Compare)(const void *, const void *));
