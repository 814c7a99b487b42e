// stb_image_resize gives the same bytes in soft float on a core with no
// multiplier as it does on a float unit.

// RUN: %{run} i386 rv32i:tiny32 -idirafter/usr/include/stb %s | FileCheck %s
// CHECK-COUNT-5: filter {{[0-9]}}: {{([0-9a-f]{8} ){3}[0-9a-f]{8}$}}

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Only sRGB with more than 8 bits a channel needs this.
#define pow(X, Y) (abort(), 0.0)
#define STB_IMAGE_RESIZE_STATIC
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb_image_resize.h>

enum { Width = 29, Height = 23, Channels = 4, Size = Width * Height * Channels };

static unsigned hash(const void *Data, unsigned Bytes) {
  unsigned Hash = 5381;
  for (unsigned I = 0; I != Bytes; ++I)
    Hash = Hash * 33 ^ ((const unsigned char *)Data)[I];
  return Hash;
}

/// Resizes an image, and returns the hash of the result.
static unsigned resize(const void *In, stbir_datatype Type, unsigned PixelBytes,
                       int NewWidth, int NewHeight, stbir_filter Filter,
                       stbir_colorspace Space) {
  static float Out[4 * Size];
  if (!stbir_resize(In, Width, Height, 0, Out, NewWidth, NewHeight, 0, Type,
                    Channels, 3, 0, STBIR_EDGE_CLAMP, STBIR_EDGE_REFLECT, Filter,
                    Filter, Space, NULL))
    abort();
  return hash(Out, NewWidth * NewHeight * Channels * PixelBytes);
}

int main(void) {
  static unsigned char Bytes[Size];
  static unsigned Words[Size];
  static float Floats[Size];
  unsigned State = 1;
  for (int I = 0; I != Size; ++I) {
    Words[I] = State = State * 1664525 + 1013904223;
    Bytes[I] = State >> 24;
    Floats[I] = (int)State / 3e9f;
  }
  for (stbir_filter F = STBIR_FILTER_BOX; F <= STBIR_FILTER_MITCHELL; ++F) {
    stbir_colorspace Linear = STBIR_COLORSPACE_LINEAR;
    printf("filter %d: %08x", F,
           resize(Bytes, STBIR_TYPE_UINT8, 1, 47, 31, F, STBIR_COLORSPACE_SRGB));
    printf(" %08x", resize(Words, STBIR_TYPE_UINT32, 4, 17, 40, F, Linear));
    printf(" %08x", resize(Floats, STBIR_TYPE_FLOAT, 4, 50, 33, F, Linear));
    printf(" %08x\n", resize(Floats, STBIR_TYPE_FLOAT, 4, 11, 9, F, Linear));
  }
}
