#pragma once
#include <stddef.h>

/// Knows %c, %s, %d, %u, %x and %X, with a width, `0`, `l`, `ll` and `z`.
int printf(const char *Format, ...);
int putchar(int C);
int puts(const char *S);
