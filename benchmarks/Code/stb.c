// Runs the one function that WORK names, and so one part of stb.
#include "common.h"
#include <string.h>

#define STBI_NO_HDR
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#define STBI_WRITE_NO_STDIO
#define STB_DXT_IMPLEMENTATION
#define STB_DXT_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_STATIC
#ifdef __mips__
#define STB_SPRINTF_NOUNALIGNED
#endif
#include <stb/stb_dxt.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_sprintf.h>

enum { Side = 48 };
static unsigned char Image[Side * Side * 4], File[1 << 16];
static int FileSize;

static void paint(void) {
  for (int I = 0; I != sizeof Image; ++I)
    Image[I] = (I >> 2 & 63) * (I & 3) + (I >> 6) + (draw() & 7);
}

static void append(void *Context, void *Data, int Size) {
  memcpy(File + FileSize, Data, Size);
  FileSize += Size;
}

static void decode(void) {
  int Width, Height, Channels;
  digest(stbi_load_from_memory(File, FileSize, &Width, &Height, &Channels, 4),
         sizeof Image);
}

static void png(void) {
  paint();
  stbi_write_png_to_func(append, 0, Side, Side, 4, Image, 0);
  decode();
}

static void jpeg(void) {
  paint();
  stbi_write_jpg_to_func(append, 0, Side, Side, 4, Image, 80);
  decode();
}

static void dxt(void) {
  paint();
  for (int I = 0; I != sizeof Image / 64; ++I)
    stb_compress_dxt_block(File + 16 * I, Image + 64 * I, 1, STB_DXT_HIGHQUAL);
  digest(File, sizeof Image / 4);
}

static void format(void) {
  for (int I = 0; I != 200; ++I) {
    long long Integer = (long long)draw() << (I & 31);
    double Number = Integer / (1. + draw());
    FileSize += stbsp_sprintf((char *)File + FileSize, "%lld %llx %.15g %e %d",
                              Integer, Integer, Number, Number, I);
  }
  digest(File, FileSize);
}

int main(void) { WORK(); }
