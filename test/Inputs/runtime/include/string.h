#pragma once
#include <stddef.h>

void *memcpy(void *To, const void *From, size_t Size);
void *memmove(void *To, const void *From, size_t Size);
void *memset(void *To, int Byte, size_t Size);
int memcmp(const void *A, const void *B, size_t Size);
size_t strlen(const char *S);
int strcmp(const char *A, const char *B);
int strncmp(const char *A, const char *B, size_t Size);
