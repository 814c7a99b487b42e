// Drives stb's image codecs, noise, texture compressor, hash map and
// sprintf, and prints a digest of each result. -DHOSTED adds the parts that
// need a full C library: resizer, font rasterizer and (not run) Vorbis decoder.
#include <stdio.h>
#include <string.h>

#ifndef HOSTED
#define STBI_NO_HDR
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#define STBI_WRITE_NO_STDIO
#else
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_image_resize.h>
#include <stb/stb_truetype.h>
#endif

#define STBI_NO_SIMD
#define STB_DS_IMPLEMENTATION
#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_ds.h>
#include <stb/stb_dxt.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_perlin.h>
#include <stb/stb_sprintf.h>

enum { Side = 32 };
static unsigned char Image[Side * Side * 4], File[1 << 16];
static int FileSize;

static void digest(const char *Name, const void *Data, int Size) {
  unsigned long long Hash = 0xcbf29ce484222325;
  for (int I = 0; I < Size; ++I)
    Hash = (Hash ^ ((const unsigned char *)Data)[I]) * 0x100000001b3;
  printf("%s: %d bytes, %016llx\n", Name, Size, Hash);
}

static void append(void *Context, void *Data, int Size) {
  memcpy(File + FileSize, Data, Size);
  FileSize += Size;
}

static void decode(const char *Format) {
  int Width, Height, Channels;
  digest(Format, File, FileSize);
  unsigned char *Pixels =
      stbi_load_from_memory(File, FileSize, &Width, &Height, &Channels, 4);
  assert(Pixels);
  digest("  decoded", Pixels, Width * Height * 4);
  FileSize = 0;
}

int main(void) {
  for (int I = 0; I < Side * Side * 4; ++I)
    Image[I] =
        128 + 100 * stb_perlin_noise3(I / 4 % Side / 7.f, I / 4 / Side / 5.f,
                                      I % 4 * .3f, 0, 0, 0);
  digest("noise", Image, sizeof Image);
  stbi_write_png_to_func(append, 0, Side, Side, 4, Image, 0);
  decode("png");
  stbi_write_jpg_to_func(append, 0, Side, Side, 4, Image, 80);
  decode("jpeg");
  stbi_write_bmp_to_func(append, 0, Side, Side, 4, Image);
  decode("bmp");
  stbi_write_tga_to_func(append, 0, Side, Side, 4, Image);
  decode("tga");

  for (int I = 0; I < 64; ++I)
    stb_compress_dxt_block(File + 16 * I, Image + 64 * I, 1, STB_DXT_HIGHQUAL);
  digest("dxt", File, 16 * 64);

  struct {
    long long key, value;
  } *Map = 0;
  for (long long I = 0; I < 500; ++I)
    hmput(Map, I * I % 331 << 30, I);
  digest("map", Map, hmlen(Map) * sizeof *Map);

  char Text[200];
  stbsp_sprintf(Text, "%lld %.17g %e %a %'d", -1234567890123LL, 1 / 3.,
                6.02214076e23, 0.1, 123456789);
  puts(Text);

#ifdef HOSTED
  stbir_resize_uint8_srgb(Image, Side, Side, 0, File, 45, 19, 0, 4, 3, 0);
  digest("resized", File, 45 * 19 * 4);
  stbtt_vertex Outline[] = {{2, 2, .type = STBTT_vmove},
                            {28, 5, 20, 1, .type = STBTT_vcurve},
                            {12, 29, .type = STBTT_vline},
                            {2, 2, 1, 20, .type = STBTT_vcurve}};
  stbtt__bitmap Glyph = {Side, Side, Side, File};
  stbtt_Rasterize(&Glyph, .35f, Outline, 4, 1, 1, 0, 0, 0, 0, 0, 0);
  digest("glyph", File, Side * Side);
#endif
}

#ifdef HOSTED
#include <stb/stb_vorbis.h>
#endif
